tagger: en_core_web_sm
# This tagger marks no voice, so a verb is passive when the parser gives it this dependent.
passive_auxiliary: auxpass

features:
  relative pronouns: {words: [who, whom, whose, which, that], tags: [WDT, WP, WP$]}

lexicons:
  pattern:
    package: textblob
    file: en/en-sentiment.xml
    entry: 'form="(?P<word>[^"]+)"[^>]* polarity="(?P<score>[^"]+)"'
  vader:
    package: vaderSentiment
    file: vader_lexicon.txt
    entry: '^(?P<word>[^\t\n]+)\t(?P<score>-?[\d.]+)'
