### Backups, embeddings and clients.

embedding-refused = The embeddings endpoint refuses { $count ->
        [one] one passage
       *[other] { $count } passages
    } ({ $cause }), so search by meaning will miss that text. The rest is not affected.
    .hint = The server tries again from time to time. If many are refused, let the endpoint take longer inputs.
plagiarism-off = The plagiarism check did not run: it is turned off for your books.
    .hint = The owner can turn it on with webnovel_books action=privacy plagiarism=true.
privacy-embeddings-on = Search by meaning is on: the text of your books, hidden secrets included, and your searches go to this server's embeddings endpoint.
    .hint = webnovel_books action=privacy embeddings=false stops that.
privacy-embeddings-off = Search by meaning is off: nothing of yours goes to this server's embeddings endpoint.
    .hint = If the author wants it, the owner token can turn it on with webnovel_books action=privacy embeddings=true.
privacy-no-embeddings = This server has no embeddings endpoint, so searching sends nothing anywhere.
privacy-plagiarism-on = The plagiarism check is on: a review that asks for it sends up to five short phrases to a web search.
    .hint = webnovel_books action=privacy plagiarism=false forbids that.
privacy-plagiarism-off = The plagiarism check is off: no phrase of yours goes to a web search.
privacy-no-plagiarism = This server has no web search set up, so reviewing sends nothing anywhere.
privacy-is-for-all-books = this setting applies to all your books, and this token is for only one.
    .hint = Use a token that is for every book.
