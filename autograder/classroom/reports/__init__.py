"""The pages, spreadsheets and summaries that show the marks."""
