-- Whether a tenant's text may go to an outside service. With no row, the service's default holds.
CREATE TABLE sharing (
    tenant  TEXT NOT NULL,
    service TEXT NOT NULL,
    is_on   INTEGER NOT NULL,
    PRIMARY KEY (tenant, service)
) STRICT, WITHOUT ROWID;
