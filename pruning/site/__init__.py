"""The course as a folder of files, for any static host."""
