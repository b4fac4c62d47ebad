//! Which sources a search may see.

use std::ops::Range;

use super::Search;
use crate::book::Result;
use crate::features::query::Snapshot;
use crate::store::search::{Index, View};
use crate::story::{Division, DocumentKey, EntityKind, Position, SourceKey, SourceKind};

pub struct Scope<'s> {
    at: Position,
    kinds: &'s [SourceKind],
    /// As of a chapter: the parts and volumes that were over by then.
    finished: Option<Vec<Division>>,
    ranges: Option<Vec<Range<Position>>>,
    /// Sorted.
    pov_chapters: Option<Vec<Position>>,
}

impl<'s> Scope<'s> {
    pub fn of(search: &'s Search, snapshot: &Snapshot) -> Result<Self> {
        let db = snapshot.book.db;
        let above =
            |number| -> Result<_> { Ok(db.position_above(number)?.unwrap_or(Position::END)) };
        let finished = search.as_of.as_ref().map(|_| -> Result<_> {
            let mut divisions = db.all_divisions()?;
            divisions.retain(|division| division.is_over_by(snapshot.number));
            Ok(divisions)
        });
        // An extra goes with the numbered chapter before it, and a prologue with the first.
        let ranges = search.ranges.as_ref().map(|ranges| {
            let ranges = ranges.iter().map(|range| {
                let first = if range.first > 1 { above(range.first - 1)? } else { Position::CANON };
                Ok(first..above(range.last)?)
            });
            ranges.collect::<Result<_>>()
        });
        let pov_chapters = search.pov.as_ref().map(|name| -> Result<_> {
            Ok(db.positions_with(snapshot.identify(EntityKind::Character, name)?)?)
        });
        Ok(Self {
            at: snapshot.at,
            kinds: &search.sources,
            finished: finished.transpose()?,
            ranges: ranges.transpose()?,
            pov_chapters: pov_chapters.transpose()?,
        })
    }

    pub fn view<'i>(&self, index: &'i Index) -> View<'i> {
        match self {
            Self {
                at: Position::END,
                kinds: [],
                finished: None,
                ranges: None,
                pov_chapters: None,
            } => index.full_view(),
            _ => index.view(|key, position| self.includes(key, position)),
        }
    }

    fn includes(&self, key: &SourceKey, position: Position) -> bool {
        let is_kind = self.kinds.is_empty() || key.kind().is_some_and(|k| self.kinds.contains(&k));
        if position > self.at || !is_kind {
            return false;
        }
        if key.chapter().is_some() {
            let has = |ranges: &Vec<Range<_>>| ranges.iter().any(|s| s.contains(&position));
            return self.ranges.as_ref().is_none_or(has)
                && self
                    .pov_chapters
                    .as_ref()
                    .is_none_or(|all| all.binary_search(&position).is_ok());
        }
        let is_past = |finished: &Vec<Division>| match key {
            // These speak of later chapters too.
            SourceKey::Document(DocumentKey::Master) => false,
            SourceKey::Document(document) => document.division().is_none_or(|wanted| {
                finished.iter().any(|division| (division.tier, division.number) == wanted)
            }),
            _ => true,
        };
        self.ranges.is_none()
            && self.pov_chapters.is_none()
            && self.finished.as_ref().is_none_or(is_past)
    }
}
