"""From folders and the files that people keep, such as PDF, Word and mail, to texts with ids."""
