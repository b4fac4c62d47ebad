//! Which books a caller can reach, and making a new one.

use super::{Code, Engine, Result};
use crate::msg;
use crate::store::accounts::{Caller, Role};
use crate::store::chain::{Chain, EncodedEntry};
use crate::store::workspace::{BookFolder, Located, TenantDir};
use crate::story::{BookId, Entry};
use crate::text::near_matches;
use crate::text::shorten;

impl Engine {
    pub fn book_ids(&self, caller: &Caller) -> Result<Vec<BookId>> {
        self.reachable(caller, usize::MAX)
    }

    fn reachable(&self, caller: &Caller, limit: usize) -> Result<Vec<BookId>> {
        match caller.only_book() {
            Some(id) => Ok(self.locate(caller, id)?.map(|_| id.clone()).into_iter().collect()),
            None => Ok(self.tenant_dir(caller).books(limit)?),
        }
    }

    pub fn chosen_book(&self, caller: &Caller) -> Result<Option<BookId>> {
        Ok(self.accounts.chosen_book(caller)?)
    }

    pub fn choose_book(&self, caller: &Caller, id: &BookId) -> Result<()> {
        self.folder(caller, id)?;
        Ok(self.accounts.choose_book(caller, id)?)
    }

    /// The book that a call means: the one it names, else the one chosen, else the only one.
    pub fn resolve(&self, caller: &Caller, named: Option<&str>) -> Result<BookId> {
        if let Some(name) = named {
            return parse_book_id(name);
        }
        if let Some(chosen) = caller.only_book().cloned().or(self.chosen_book(caller)?) {
            return Ok(chosen);
        }
        let mut books = self.reachable(caller, 10)?;
        match books.len() {
            0 => Err(Code::BookNotFound.with_message(msg!("no-books"))),
            1 => Ok(books.remove(0)),
            _ => {
                let books: Vec<&str> = books.iter().map(BookId::as_str).collect();
                Err(Code::InvalidArguments.with_message(msg!("which-book", books = books)))
            }
        }
    }

    pub fn tenant_dir(&self, caller: &Caller) -> TenantDir {
        TenantDir::new(&self.root, caller.tenant())
    }

    /// `None` if there is no such book, or the caller's token is for another.
    pub fn locate(&self, caller: &Caller, id: &BookId) -> Result<Option<BookFolder>> {
        if caller.only_book().is_some_and(|only| only != id) {
            return Ok(None);
        }
        match self.tenant_dir(caller).locate(id)? {
            Located::Book(folder) => Ok(Some(folder)),
            Located::Missing => Ok(None),
            Located::Escapes => {
                Err(Code::Forbidden.with_message(msg!("book-escapes", book = id.as_str())))
            }
        }
    }

    pub fn folder(&self, caller: &Caller, id: &BookId) -> Result<BookFolder> {
        if let Some(folder) = self.locate(caller, id)? {
            return Ok(folder);
        }
        let books = self.reachable(caller, 1000)?;
        let error = Code::BookNotFound.with_message(msg!("book-not-found", book = id.as_str()));
        Err(error.suggesting(near_matches(id.as_str(), books.iter().map(BookId::as_str))))
    }

    /// Whether a new book may have this id. Any folder of the name takes it, a book or not.
    pub fn is_free(&self, caller: &Caller, id: &BookId) -> Result<bool> {
        self.check_reach(caller, id)?;
        Ok(!self.root.join(caller.tenant().as_str()).join(id.as_str()).try_exists()?)
    }

    pub fn check_reach(&self, caller: &Caller, id: &BookId) -> Result<()> {
        match caller.only_book().filter(|only| *only != id) {
            Some(only) => {
                Err(Code::Forbidden.with_message(msg!("token-for-one-book", book = only.as_str())))
            }
            None => Ok(()),
        }
    }

    /// Makes a book whose chain is `entries`. Returns false if there is one of that name.
    pub fn start_book(
        &self,
        caller: &Caller,
        id: &BookId,
        entries: impl IntoIterator<Item = Entry>,
    ) -> Result<bool> {
        self.check_reach(caller, id)?;
        let mut encoded: Vec<EncodedEntry> = Vec::new();
        for entry in entries.into_iter().filter(|entry| !entry.changes.is_empty()) {
            encoded.push(EncodedEntry::new(
                &entry,
                &encoded.last().map(EncodedEntry::head).unwrap_or_default(),
            )?);
        }
        let creating = self.usage.creating(caller.tenant());
        let _turn = creating.lock();
        self.admit_book(caller)?;
        self.admit_bytes(caller, encoded.iter().map(EncodedEntry::size).sum())?;
        Ok(self.tenant_dir(caller).create(id, |folder| {
            let chain = Chain::at(folder);
            encoded.iter().try_for_each(|entry| chain.append(entry))
        })?)
    }
}

pub fn require(caller: &Caller, needed: Role) -> Result<()> {
    if caller.role() >= needed {
        return Ok(());
    }
    Err(Code::Forbidden.with_message(msg!(
        "role-too-low",
        role = caller.role().as_str(),
        needed = needed.as_str()
    )))
}

pub fn parse_book_id(name: &str) -> Result<BookId> {
    BookId::parse(name).ok_or_else(|| {
        Code::InvalidArguments.with_message(msg!("bad-book-id", book = shorten(name, 80)))
    })
}
