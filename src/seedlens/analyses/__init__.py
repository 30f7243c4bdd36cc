"""One folder for each question that a study answers, with its tables, figures and report section."""
