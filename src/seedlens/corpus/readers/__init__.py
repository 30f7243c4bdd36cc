"""Tables as people have them: delimited text, workbooks, JSON, Parquet, and folders of texts."""
