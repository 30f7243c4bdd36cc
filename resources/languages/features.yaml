# The paper's features, for every language. A .txt file is a word list in the language's folder; a feature whose list,
# lexicon or tagger is missing is left out. docs/linguistic.md describes the keys.
LING-LR:
  adjectives: {tags: [ADJ]}
  verbs: {tags: [VERB]}
  first-person pronouns: {words: first-person-pronouns.txt}
  first-person determiners: {words: first-person-determiners.txt}
  relative pronouns: {morphology: [PronType=Rel]}
  generic pronoun: {words: generic-pronoun.txt}
  semicolons: {pattern: "[;；؛]"}
  exclamation marks: {pattern: "[!！]+"}
  question marks: {pattern: "[?？؟]+"}
  quotation marks: {pattern: '["「」]'}
  numbers: {pattern: 'nbr|\d+([.,]\d+)*'}
  negations: {words: negations.txt}
  long words: {pattern: '(?=.*[^\W\d]).{8,}'}
  first sentiment lexicon: {lexicon: [lexique, pattern]}
  second sentiment lexicon: {lexicon: [nrc, vader]}
  colons: {pattern: "[:：]"}
  ellipses: {pattern: '\.{3,}'}
  corrected type-token ratio: {measure: type_token_ratio}
  mean word length: {measure: word_length}
LING-LR-E:
  deictic time markers: {words: deictic-time.txt}
  non-deictic time markers: {words: non-deictic-time.txt}
  thinking verbs: {lemmas: thinking-verbs.txt, tags: [VERB]}
  quoting verbs: {lemmas: quoting-verbs.txt, tags: [VERB]}
  passive verbs: {morphology: [Voice=Pass], tags: [VERB]}
  discourse markers: {words: discourse-markers.txt}
  concreteness: {lexicon: concreteness, measure: mean}
  imageability: {lexicon: imageability, measure: mean}
  subjective frequency: {lexicon: subjective_frequency, measure: mean}
