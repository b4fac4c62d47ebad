### Exports, and files in rich formats.
