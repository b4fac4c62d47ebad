//! From a change to the few chapters that it can contradict.

use std::collections::{BTreeMap, BTreeSet};

use crate::library::{Book, Result};
use crate::projection::{Chapter, Prior};
use crate::prose::{Tell, is_short_for, short_names};
use crate::review::Roster;
use crate::story::{
    Attribute, Canon, Change, ChapterId, Claim, DebtTerms, DocumentKey, EntityId, EntityKind, Fact,
    FactKey, List, Position, Status, World, is_common_item,
};
use crate::text::{Finder, name_key};

/// A chapter's claims under each key, in the order that they happen.
type Claims = BTreeMap<FactKey, Vec<Claim>>;

/// The book before some changes, as far as they concern it.
#[derive(Default)]
pub(super) struct Survey {
    /// The chapters whose facts or place change. A new one has no place yet.
    edited: BTreeMap<ChapterId, Option<(Position, Claims)>>,
    rewritten: BTreeSet<ChapterId>,
    /// The subjects of waivers that cover a range, and are given or withdrawn.
    excused: Vec<(ChapterId, EntityId)>,
    pub renamed: Vec<EntityId>,
}

/// A claim that is made, or no longer made, at a position.
pub(super) struct Touched {
    pub claim: Claim,
    at: Position,
    /// Whether its effect may go on past the next chapter that sets the same thing.
    is_open_ended: bool,
}

/// What to look for in the chapters after `at`, up to `until`: a match for every finder.
struct Sought {
    finders: Vec<Finder>,
    at: Position,
    until: Position,
}

impl Survey {
    pub fn is_empty(&self) -> bool {
        self.edited.is_empty()
            && self.rewritten.is_empty()
            && self.excused.is_empty()
            && self.renamed.is_empty()
    }
}

impl Book<'_> {
    pub(super) fn survey(&self, changes: &[Change]) -> Result<Survey> {
        let (db, mut survey, mut edited) = (self.db, Survey::default(), BTreeSet::new());
        for change in changes {
            match change {
                Change::Fact { chapter, fact } => {
                    let is_same = matches!(db.prior(&change.key())?, Prior::Other(Change::Fact { fact: old, .. }) if without_plans(old.clone()) == without_plans(fact.clone()));
                    edited.extend((!is_same).then_some(*chapter));
                }
                Change::Retract { fact } => edited.extend(db.chapter_of(*fact)?),
                Change::Slot(slot) => edited.extend(
                    db.find_chapter(slot.id)?
                        .filter(|old| old.slot.position != slot.position)
                        .map(|_| slot.id),
                ),
                Change::Document { key: DocumentKey::Text(chapter), .. } => {
                    survey.rewritten.extend([*chapter])
                }
                Change::Entity { id, .. } if !db.names_of(*id)?.is_empty() => {
                    survey.renamed.push(*id)
                }
                Change::Waiver(_) | Change::Unwaive { .. } => {
                    let old = if let Prior::Other(old) = db.prior(&change.key())? {
                        Some(old)
                    } else {
                        None
                    };
                    for state in old.iter().chain([change]) {
                        if let Change::Waiver(waiver) = state {
                            survey.excused.extend(
                                waiver
                                    .until
                                    .and(waiver.subject)
                                    .map(|subject| (waiver.chapter, subject)),
                            );
                        }
                    }
                }
                _ => {}
            }
        }
        survey.edited =
            edited.into_iter().map(|id| Ok((id, self.claims_of(id)?))).collect::<Result<_>>()?;
        Ok(survey)
    }

    fn claims_of(&self, id: ChapterId) -> Result<Option<(Position, Claims)>> {
        let Some(chapter) = self.db.find_chapter(id)? else { return Ok(None) };
        let (mut facts, mut claims) = (self.db.facts_of(id)?, Claims::new());
        facts.sort_by_key(Fact::order);
        for Fact { claim, .. } in facts.into_iter().map(without_plans) {
            claims.entry(claim.key()).or_default().push(claim);
        }
        Ok(Some((chapter.slot.position, claims)))
    }

    /// How the book, with the changes applied, differs from `survey`.
    pub(super) fn touched(&self, survey: &Survey) -> Result<Vec<Touched>> {
        let mut touched: BTreeMap<(FactKey, String), Touched> = BTreeMap::new();
        let mut touch = |claim: &Claim, at: Position, is_open_ended| {
            // Claims that send us to other words or chapters are kept apart.
            let entry = match claim {
                Claim::Gains { entry, .. } | Claim::Loses { entry, .. } => name_key(entry),
                Claim::Secret { tells: words, .. }
                | Claim::Term { aliases: words, .. }
                | Claim::PowerSystem { tiers: words } => words.concat(),
                Claim::Event { day, .. } => format!("{day:?} {at:?}"),
                _ => String::new(),
            };
            let known = touched.entry((claim.key(), entry)).or_insert_with(|| Touched {
                claim: claim.clone(),
                at,
                is_open_ended,
            });
            known.is_open_ended |= is_open_ended || known.at != at;
            known.at = known.at.min(at);
        };
        for (id, old) in &survey.edited {
            let new = self.claims_of(*id)?;
            for (one, other) in [(&new, old), (old, &new)] {
                let Some((at, claims)) = one else { continue };
                let same =
                    other.as_ref().filter(|(other, _)| other == at).map(|(_, claims)| claims);
                let differing = claims
                    .iter()
                    .filter(|(key, series)| same.and_then(|same| same.get(key)) != Some(series));
                differing.flat_map(|(_, series)| series).for_each(|claim| touch(claim, *at, false));
            }
        }
        for &(chapter, character) in &survey.excused {
            let at = self
                .db
                .find_chapter(chapter)?
                .map_or(Position::CANON, |chapter| chapter.slot.position);
            touch(&Claim::Status { character, status: Status::Active }, at, true);
        }
        for &character in &survey.renamed {
            touch(&Claim::Status { character, status: Status::Active }, Position::CANON, true);
        }
        Ok(touched.into_values().collect())
    }

    /// The committed chapters to check again, in story order.
    pub(super) fn within_reach(
        &self,
        survey: &Survey,
        touched: &[Touched],
    ) -> Result<Vec<Chapter>> {
        let (db, mut positions) = (self.db, BTreeSet::new());
        let (mut sought, mut words_until) =
            (Vec::new(), BTreeMap::<Position, (Position, BTreeSet<String>)>::new());
        for Touched { claim, at, is_open_ended } in
            touched.iter().filter(|touched| can_contradict(&touched.claim))
        {
            let is_field = matches!(
                claim,
                Claim::Status { .. } | Claim::Attribute { .. } | Claim::Detail { .. }
            );
            let until = if is_field && !is_open_ended {
                db.next_setting(claim, *at)?
            } else {
                Position::END
            };
            if is_field || claim.character().is_none() {
                positions.extend(db.chapters_resting_on(claim, *at, until)?);
            }
            let (from, words) = words_until.entry(until).or_insert((*at, BTreeSet::new()));
            *from = (*from).min(*at);
            words.extend(self.words_for(claim)?);
            sought.extend(self.tells_for(claim)?.into_iter().map(|finders| Sought {
                finders,
                at: *at,
                until,
            }));
        }
        let named = words_until.into_iter().filter(|(_, (_, words))| !words.is_empty());
        sought.extend(named.map(|(until, (at, words))| Sought {
            finders: vec![Finder::new(words.iter().map(String::as_str))],
            at,
            until,
        }));
        if let Some((at, until)) =
            sought.iter().map(|one| one.at).min().zip(sought.iter().map(|one| one.until).max())
        {
            positions.extend(db.chapters_saying(at, until, |position, text| {
                let mut near =
                    sought.iter().filter(|one| one.at < position && position <= one.until);
                near.any(|one| one.finders.iter().all(|finder| finder.may_be_in(text)))
            })?);
        }
        for id in survey.rewritten.iter().chain(survey.edited.keys()) {
            let Some(new) = self.claims_of(*id)? else { continue };
            if survey.rewritten.contains(id)
                || survey.edited.get(id).is_some_and(|old| old.as_ref() != Some(&new))
            {
                positions.insert(new.0);
            }
        }
        let chapters =
            positions.into_iter().filter_map(|position| db.chapter_at(position).transpose());
        Ok(chapters
            .filter(|chapter| !chapter.as_ref().is_ok_and(|chapter| chapter.revision == 0))
            .collect::<std::result::Result<_, _>>()?)
    }

    /// The words of which prose must have one to be about `claim`.
    fn words_for(&self, claim: &Claim) -> Result<Vec<String>> {
        let (db, mut words) = (self.db, Vec::new());
        match claim {
            Claim::Status { character, .. }
            | Claim::Attribute { character, .. }
            | Claim::Detail { character, .. } => {
                let (names, language) = (db.names_of(*character)?, self.meta.language);
                // A part of a name that somebody else has too is read as neither.
                for part in names.iter().flat_map(|name| short_names(name, language)) {
                    let others = db.names_like(EntityKind::Character, part)?;
                    if !others
                        .iter()
                        .any(|other| !names.contains(other) && is_short_for(part, other, language))
                    {
                        words.push(part.to_owned());
                    }
                }
                words.extend(names);
            }
            Claim::Gains { entry, .. } | Claim::Loses { entry, .. } => {
                for term in db.identify(EntityKind::Term, entry, Position::END)? {
                    words.extend(db.names_of(term)?);
                }
                words.push(Roster::bare(entry).to_owned());
            }
            Claim::Term { aliases, .. } => words.extend(aliases.iter().cloned()),
            Claim::PowerSystem { tiers } => {
                words.extend(tiers.iter().map(|tier| World::stem(tier).to_owned()))
            }
            _ => {}
        }
        Ok(words)
    }

    /// For each tell of the claim's secret, its words. A person in it may go by any name.
    fn tells_for(&self, claim: &Claim) -> Result<Vec<Vec<Finder>>> {
        let (db, Some(secret)) = (self.db, claim.secret()) else { return Ok(Vec::new()) };
        let Some(fact) = db.names_of(secret)?.pop() else { return Ok(Vec::new()) };
        let mut declared = Canon::fold(db.secret_facts(Some(secret), Position::END)?)
            .secrets
            .remove(&secret)
            .unwrap_or_default()
            .tells;
        if let Claim::Secret { tells, .. } = claim {
            declared.extend(tells.iter().cloned());
        }
        let finder = |word: &String| {
            let mut names = vec![word.clone()];
            for character in db.identify(EntityKind::Character, word, Position::END)? {
                names.extend(self.words_for(&Claim::Status { character, status: Status::Active })?);
            }
            Ok(Finder::new(names.iter().map(String::as_str)))
        };
        Tell::all_of(&fact, &declared, self.meta.language)
            .iter()
            .map(|tell| tell.0.iter().map(finder).collect())
            .collect()
    }
}

/// Plans contradict nothing.
fn without_plans(mut fact: Fact) -> Fact {
    match &mut fact.claim {
        Claim::Planted { terms, .. } => *terms = DebtTerms::default(),
        Claim::Secret { reveal_at, .. } => *reveal_at = None,
        _ => {}
    }
    fact
}

/// Whether any rule that finds contradictions reads it.
fn can_contradict(claim: &Claim) -> bool {
    match claim {
        Claim::Attribute { attribute, .. } => {
            matches!(attribute, Attribute::Gender | Attribute::Realm | Attribute::Condition)
        }
        Claim::Detail { field, .. } => field == "traits",
        Claim::Gains { list, entry, .. } | Claim::Loses { list, entry, .. } => match list {
            List::Items => !is_common_item(entry),
            List::Aliases | List::Excludes => true,
            List::Abilities | List::Mistaken => false,
        },
        Claim::Event { day, .. } => day.is_some(),
        Claim::Term { aliases, .. } => !aliases.is_empty(),
        Claim::Status { .. }
        | Claim::PowerSystem { .. }
        | Claim::Planted { .. }
        | Claim::Secret { .. }
        | Claim::Knowledge { .. }
        | Claim::Quantity { .. } => true,
        Claim::Appears { .. }
        | Claim::Protagonist { .. }
        | Claim::Relationship { .. }
        | Claim::World { .. }
        | Claim::Hinted { .. }
        | Claim::Closed { .. } => false,
    }
}
