### Repairs to a submitted text.
