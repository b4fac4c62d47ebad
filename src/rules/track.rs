//! Follows one value, such as a status, through a chapter. Each declared change takes effect where
//! its evidence is.

use std::collections::BTreeMap;

use super::Submission;
use crate::prose::Span;
use crate::story::{Attribute, Card, Claim, EntityId, Established, Fact, List, Status};
use crate::text::name_key;

pub struct State<T> {
    pub value: T,
    pub since: Established,
}

pub struct Track<T> {
    start: Option<State<T>>,
    /// The changes in order, each with the span of its evidence if that is known.
    changes: Vec<(Option<Span>, State<T>)>,
}

impl<T> Track<T> {
    pub fn new(start: Option<(T, Established)>) -> Self {
        Self { start: start.map(|(value, since)| State { value, since }), changes: Vec::new() }
    }

    pub fn change(&mut self, submission: &Submission<'_>, fact: &Fact, value: T) {
        // A quote that occurs more than once may mean any of its places.
        let extent = |(first, quote): (usize, &str)| {
            first..submission.document.text.rfind(quote).unwrap_or(first) + quote.len()
        };
        self.changes.push((
            fact.offset().zip(fact.quote()).map(extent),
            State { value, since: submission.established_by(fact) },
        ));
    }

    /// The state at `span`, provided that it `conflicts` however the chapter's changes are placed.
    ///
    /// A change that has no evidence, or whose evidence overlaps `span`, may or may not have happened.
    pub fn conflict(&self, span: &Span, conflicts: impl Fn(&T) -> bool) -> Option<&State<T>> {
        let mut state = self.start.as_ref();
        for (place, next) in &self.changes {
            match place {
                Some(place) if place.start >= span.end => {}
                Some(place) if place.end <= span.start => state = Some(next),
                _ if conflicts(&next.value) => {}
                _ => return None,
            }
        }
        state.filter(|state| conflicts(&state.value))
    }

    /// Whether the chapter declares a change of it.
    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.start
            .iter()
            .chain(self.changes.iter().map(|(_, state)| state))
            .map(|state| &state.value)
    }
}

impl Submission<'_> {
    /// Tracks one field of every card. `start` reads it from a card, and `change` from a claim.
    pub(super) fn tracks<T>(
        &self,
        start: impl Fn(&Card) -> Option<(T, Established)>,
        change: impl Fn(&Claim) -> Option<T>,
    ) -> BTreeMap<EntityId, Track<T>> {
        let starts = self
            .before
            .cards
            .iter()
            .filter_map(|(id, card)| Some((*id, Track::new(Some(start(card)?)))));
        let mut tracks: BTreeMap<_, _> = starts.collect();
        for fact in self.facts {
            if let Some((id, value)) = fact.claim.character().zip(change(&fact.claim)) {
                tracks.entry(id).or_insert_with(|| Track::new(None)).change(self, fact, value);
            }
        }
        tracks
    }

    pub(super) fn statuses(&self) -> BTreeMap<EntityId, Track<Status>> {
        self.tracks(
            |card| Some((card.status, card.status_since.clone()?)),
            |claim| if let Claim::Status { status, .. } = claim { Some(*status) } else { None },
        )
    }

    /// Tracks one attribute of every card. `read` converts its text to the form that the rule
    /// needs.
    pub(super) fn attributes<T>(
        &self,
        wanted: Attribute,
        read: impl Fn(&str) -> T,
    ) -> BTreeMap<EntityId, Track<T>> {
        self.tracks(
            |card| card.attributes.get(&wanted).map(|(value, since)| (read(value), since.clone())),
            |claim| match claim {
                Claim::Attribute { attribute, value, .. } if *attribute == wanted => {
                    Some(read(value))
                }
                _ => None,
            },
        )
    }

    /// Tracks who holds a unique item.
    pub(super) fn holder(&self, item: &str) -> Track<Option<EntityId>> {
        let key = name_key(item);
        let cards = self.before.cards.iter();
        let mut holders =
            cards.filter_map(|(id, card)| Some((Some(*id), card.gained(item)?.clone())));
        let mut track = Track::new(holders.next().filter(|_| holders.next().is_none()));
        let new_holder = |claim: &Claim| match claim {
            Claim::Gains { character, list: List::Items, entry, .. } if name_key(entry) == key => {
                Some(Some(*character))
            }
            Claim::Loses { list: List::Items, entry, .. } if name_key(entry) == key => Some(None),
            _ => None,
        };
        let moves: Vec<_> =
            self.facts.iter().filter_map(|fact| Some((fact, new_holder(&fact.claim)?))).collect();
        let is_gained_at =
            |offset| moves.iter().any(|(fact, taker)| taker.is_some() && fact.offset() == offset);
        for &(fact, holder) in &moves {
            // The giver's loss and the taker's gain are one change, so the loss is skipped.
            if holder.is_some() || !is_gained_at(fact.offset()) {
                track.change(self, fact, holder);
            }
        }
        track
    }
}
