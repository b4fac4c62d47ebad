//! Starting a sequel or a side story: the people, world and settings of a book, and none of its chapters.

use std::collections::{BTreeMap, BTreeSet};

use strum::VariantArray;

use super::first_changes;
use super::fork::{secrets_to_keep, start_from};
use crate::book::{BookStatus, CallContext, Engine, Reader, Result};
use crate::features::query::{self, Snapshot};
use crate::features::stated::MAX_RANK_AGE;
use crate::guide::Form;
use crate::i18n::Redactor;
use crate::statements::{Topic, Verb};
use crate::store::accounts::Caller;
use crate::store::projection::DocumentInfo;
use crate::story::{
    Attribute, BookId, BookMeta, Canon, Card, Change, ChapterHead, ChapterId, ChapterName, Claim,
    DocumentKey, EntityId, EntityKind, Fact, Free, List, Mode, Origin, PlacedFact, Position,
    Predecessor, Status,
};
use crate::text::name_key;

/// Further down the main people are walk-ons, and enemies who are long dead.
const MAX_FROM_PROSE: usize = 12;

pub struct Sequel {
    pub book: BookStatus,
    pub carried: Carried,
}

pub struct Carried {
    /// The number of the chapter that it starts from.
    pub as_of: u32,
    pub people: usize,
    pub terms: usize,
    pub settings: usize,
    /// Those of `people` who had no card, and are known from the prose alone.
    pub from_prose: Vec<String>,
}

pub fn sequel(
    engine: &Engine,
    caller: &Caller,
    from: &BookId,
    (to, title): (&str, Option<&str>),
    as_of: Option<&ChapterName>,
    context: &mut CallContext,
) -> Result<Sequel> {
    let read = |book: &Reader| opening(book, as_of, title.unwrap_or(to));
    let (book, carried) = start_from(engine, caller, (from, as_of), to, context, read)?;
    Ok(Sequel { book, carried })
}

/// The changes of the new book's first entry.
fn opening(
    book: &Reader,
    as_of: Option<&ChapterName>,
    title: &str,
) -> Result<(Vec<Change>, Carried)> {
    let db = book.db;
    let last = match as_of {
        Some(name) => Some(book.committed(name)?),
        None => db.written_back_from(Position::END, 1)?.pop(),
    };
    let (chapter, at) =
        last.map_or((ChapterId::CANON, Position::CANON), |it| (it.slot.id, it.slot.position));
    let snapshot = query::snapshot_at(book, at)?;
    let mut changes = first_changes(&BookMeta {
        title: title.to_owned(),
        logline: None,
        target_words: None,
        target_chapters: None,
        follows: Some(Predecessor { book: book.id.clone(), chapter, number: snapshot.number }),
        ..book.meta.clone()
    });
    let settings = lasting_settings(book)?;
    changes.retain(|change| {
        !matches!(change, Change::Document { key, .. } if settings.iter().any(|it| it.key == *key))
    });
    for DocumentInfo { key, .. } in &settings {
        let (key, text) = (key.clone(), db.text(key)?.unwrap_or_default());
        changes.push(Change::Document {
            key,
            revision: 1,
            origin: Origin::Written,
            title: None,
            text,
        });
    }

    let (facts, later) = facts_around(book, at)?;
    let mut state = State::of(&snapshot, facts)?;
    let from_prose = state.add_from_prose(&snapshot)?;
    let carried = Carried {
        as_of: snapshot.number,
        people: state.canon.cards.len() + from_prose.len(),
        terms: state.canon.terms.len(),
        settings: settings.len(),
        from_prose,
    };
    let secrets = secrets_to_keep(book, later, &settings, state.claims.iter())?;
    state.claims.extend(secrets.into_iter().map(|fact| undated(fact.claim)));
    changes.extend(state.into_changes(book)?);
    changes.push(Change::Baseline(db.baseline()?));
    changes.extend(db.memories()?.into_iter().map(Change::Memory));
    Ok((changes, carried))
}

/// Every setting that is filled in, except the one that tells the old book's own story.
fn lasting_settings(book: &Reader) -> Result<Vec<DocumentInfo>> {
    let mut settings = book.db.settings()?;
    settings.retain(|info| {
        info.origin != Origin::Template
            && !matches!(&info.key, DocumentKey::Setting(name) if Form::named(name) == Some(Form::Spec))
    });
    Ok(settings)
}

type LaterFacts = Vec<(ChapterId, Fact)>;

/// The facts up to `at`, and those after it.
fn facts_around(book: &Reader, at: Position) -> Result<(Vec<PlacedFact>, LaterFacts)> {
    let slots: BTreeMap<_, _> = book.db.slots()?.into_iter().map(|slot| (slot.id, slot)).collect();
    let (mut earlier, mut later) = (Vec::new(), Vec::new());
    for (id, fact) in book.db.all_facts()? {
        match slots.get(&id).filter(|slot| slot.position <= at) {
            Some(slot) => earlier.push(PlacedFact {
                chapter: slot.name.clone(),
                position: slot.position,
                fact,
            }),
            None => later.push((id, fact)),
        }
    }
    Ok((earlier, later))
}

/// The old book's chapter numbers mean nothing in the new one.
fn undated(mut claim: Claim) -> Claim {
    if let Claim::Secret { reveal_at, .. } = &mut claim {
        *reveal_at = None;
    }
    claim
}

/// How things stand, as the claims of a chapter 0.
struct State {
    canon: Canon,
    claims: Vec<Claim>,
    /// The people who get a card only in the new book.
    newcomers: Vec<(EntityId, String)>,
}

impl State {
    fn of(snapshot: &Snapshot, facts: Vec<PlacedFact>) -> Result<Self> {
        let unique = facts.iter().filter_map(|placed| match &placed.fact.claim {
            Claim::Gains { entry, unique: true, .. } => Some(name_key(entry)),
            _ => None,
        });
        let unique: BTreeSet<_> = unique.collect();
        let canon = Canon::fold(facts);
        let mut claims = Vec::from_iter(
            canon.cards.iter().flat_map(|(id, card)| card_claims(*id, card, &unique)),
        );
        claims.extend(
            snapshot
                .book
                .db
                .protagonist(snapshot.at)?
                .map(|character| Claim::Protagonist { character }),
        );
        let tiers = canon.world.power_system.clone();
        claims.extend((!tiers.is_empty()).then_some(Claim::PowerSystem { tiers }));
        for (&list, entries) in &canon.world.lists {
            claims.extend(
                entries.as_slice().iter().map(|entry| Claim::World { list, entry: entry.clone() }),
            );
        }
        claims.extend(canon.terms.iter().map(|(&term, it)| Claim::Term {
            term,
            category: Some(it.kind),
            aliases: it.aliases.as_slice().to_vec(),
            note: it.note.clone(),
        }));
        claims.extend(canon.secrets.iter().map(|(&secret, it)| Claim::Secret {
            secret,
            tells: it.tells.clone(),
            reveal_at: None,
            hidden: Some(it.is_hidden_in(snapshot.number)),
        }));
        claims.extend(canon.knowledge.iter().map(|(&(who, secret), it)| {
            let mode = if it.knows { Mode::Knows } else { Mode::Unaware };
            Claim::Knowledge { who, secret, mode, told_by: None, witnessed_by: None }
        }));
        claims.extend(canon.quantities.iter().map(|((owner, _), it)| Claim::Quantity {
            owner: *owner,
            name: it.name.clone(),
            change: None,
            balance: Some(it.balance),
        }));
        Ok(Self { canon, claims, newcomers: Vec::new() })
    }

    /// An imported book may have no cards, or old ones. Returns the names of those who get one.
    fn add_from_prose(&mut self, snapshot: &Snapshot) -> Result<Vec<String>> {
        let prose = snapshot.prose()?;
        let mut next = snapshot.book.db.next_ids()?.entity;
        let mut people = prose.main_people()?;
        // Where most have a card, whoever has none was left out on purpose.
        let is_settled = people.iter().take(MAX_FROM_PROSE).filter(|it| it.id.is_some()).count()
            * 2
            > people.len().min(MAX_FROM_PROSE);
        let mut places = 0..MAX_FROM_PROSE;
        people.retain(|it| {
            let is_main = places.next().is_some() && it.person.first != it.person.last;
            it.id.is_some() || (is_main && !is_settled)
        });
        for known in people {
            let view = snapshot.cast_view(&prose, Some(&known), known.id)?;
            let last_word = prose.latest(&known.names(), Topic::Life, u32::MAX)?.pop();
            // A death that was only read would block chapters if it were a fact.
            if known.id.is_none() && last_word.is_some_and(|it| it.dated.verb == Verb::Falls) {
                continue;
            }
            let character = known.id.unwrap_or_else(|| next.take());
            let is_recent = view
                .realm_chapter
                .and_then(|it| it.number())
                .is_some_and(|at| at + MAX_RANK_AGE >= snapshot.number);
            let mut values = Vec::from_iter(is_recent.then_some((Attribute::Realm, view.realm)));
            if known.id.is_none() {
                self.claims.push(Claim::Appears { character, in_prose: false });
                self.claims.extend(known.person.aliases.into_iter().map(|entry| Claim::Gains {
                    character,
                    list: List::Aliases,
                    entry,
                    unique: false,
                }));
                self.newcomers.push((character, view.name));
                values.push((Attribute::Gender, view.gender));
            }
            values.retain(|(_, value)| !value.is_empty() && !value.contains(Redactor::MARK));
            for (attribute, value) in values {
                let claim = Claim::Attribute { character, attribute, value };
                let key = claim.key();
                self.claims.retain(|old| old.character() != Some(character) || old.key() != key);
                self.claims.push(claim);
            }
        }
        Ok(self.newcomers.iter().map(|(_, name)| name.clone()).collect())
    }

    fn into_changes(self, book: &Reader) -> Result<Vec<Change>> {
        let named: BTreeSet<_> = self.claims.iter().flat_map(Claim::entities).collect();
        let on_file = book.db.entities()?.into_iter().filter(|(id, ..)| named.contains(id));
        let newcomers =
            self.newcomers.into_iter().map(|(id, name)| (id, EntityKind::Character, name));
        let mut changes =
            Vec::from_iter(on_file.chain(newcomers).map(|(id, kind, name)| Change::Entity {
                id,
                kind,
                name,
            }));
        let (chapter, mut next) = (ChapterId::CANON, book.db.next_ids()?.fact);
        if !self.claims.is_empty() {
            changes.push(Change::Revision { chapter, revision: 1, head: ChapterHead::default() });
        }
        changes.extend(self.claims.into_iter().map(|claim| {
            let fact = Fact { id: next.take(), claim, evidence: None, reason: None, early: false };
            Change::Fact { chapter, fact }
        }));
        Ok(changes)
    }
}

/// `unique` has the keys of the items of which there is only one.
fn card_claims(character: EntityId, card: &Card, unique: &BTreeSet<String>) -> Vec<Claim> {
    let mut claims = vec![Claim::Appears { character, in_prose: false }];
    claims.extend(
        (card.status != Status::Active).then_some(Claim::Status { character, status: card.status }),
    );
    for (&attribute, (value, _)) in &card.attributes {
        claims.push(Claim::Attribute { character, attribute, value: value.clone() });
    }
    for (field, value) in &card.details {
        let detail = |part, value| Claim::Detail { character, field: field.clone(), part, value };
        match value.clone() {
            Free::Group(parts) => {
                claims.extend(parts.into_iter().map(|(part, value)| detail(Some(part), value)))
            }
            value => claims.push(detail(None, value)),
        }
    }
    for &list in List::VARIANTS {
        claims.extend(card.list(list).iter().map(|entry| {
            let unique = list == List::Items && unique.contains(&name_key(entry));
            Claim::Gains { character, list, entry: entry.clone(), unique }
        }));
    }
    for (&other, bond) in &card.relationships {
        claims.push(Claim::Relationship {
            character,
            other,
            dynamic: bond.dynamic.clone(),
            level: bond.level,
        });
    }
    claims
}
