"""Running student code in a confined process that holds nothing worth taking."""
