### Backups, embeddings and clients.
