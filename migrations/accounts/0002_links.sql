-- Download links. `hash` is the SHA-256 of the link's secret, and `ends` is in Unix seconds.
CREATE TABLE links (
    hash   TEXT PRIMARY KEY,
    tenant TEXT NOT NULL,
    token  TEXT NOT NULL,
    book   TEXT NOT NULL,
    format TEXT NOT NULL,
    ranges TEXT NOT NULL,
    ends   INTEGER NOT NULL
) STRICT;
