//! A finding's id has names in it, so what refers to a finding must follow a change of name.

use std::collections::{BTreeMap, BTreeSet};

use crate::library::{Book, Finding, Result};
use crate::review::Scope;
use crate::story::{Change, ChapterId, EntityId};

impl Book<'_> {
    /// Keeps waivers and concerns on their findings through `changes` that alter only names.
    /// `subject` says who each person is afterwards.
    pub(super) fn carry_findings(
        &self,
        changes: &[Change],
        subject: impl Fn(EntityId) -> EntityId,
    ) -> Result<Vec<Change>> {
        let (waivers, concerns) = (self.db.all_waivers()?, self.db.concerns()?);
        let ids: BTreeSet<ChapterId> = waivers
            .iter()
            .map(|waiver| waiver.chapter)
            .chain(concerns.iter().map(|concern| concern.chapter))
            .collect();
        let check = || -> Result<BTreeMap<ChapterId, Vec<Finding>>> {
            ids.iter()
                .map(|id| Ok((*id, self.recheck(&self.db.chapter_by_id(*id)?, Scope::Everything)?)))
                .collect()
        };
        let (before, after) = (
            check()?,
            self.db.rehearse(changes).map_err(Into::into).and_then(|_rehearsal| check())?,
        );
        let successor = |chapter: &ChapterId, id: &String| {
            let (before, after) = (before.get(chapter)?, after.get(chapter)?);
            let old = before.iter().find(|finding| finding.id == *id)?;
            let is_alike = |other: &&Finding| {
                (other.rule, other.subject.map(&subject)) == (old.rule, old.subject.map(&subject))
            };
            let place = before.iter().filter(is_alike).position(|other| other.id == *id)?;
            let mut alike = after.iter().filter(is_alike);
            let is_same = |new: &&Finding| {
                new.id == old.id
                    || (!old.quote.whole.is_empty()
                        && new.quote == old.quote
                        && new.message.key == old.message.key)
            };
            Some(alike.clone().find(is_same).or_else(|| alike.nth(place))?.id.clone())
        };
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for old in waivers {
            let mut new = old.clone();
            (new.finding, new.subject) = (
                successor(&old.chapter, &old.finding).unwrap_or(new.finding),
                old.subject.map(&subject),
            );
            if new != old {
                removed.push(Change::Unwaive { chapter: old.chapter, finding: old.finding });
                added.push(Change::Waiver(new));
            }
        }
        for old in concerns {
            let mut new = old.clone();
            (new.finding, new.subject) = (
                successor(&old.chapter, &old.finding).unwrap_or(new.finding),
                old.subject.map(&subject),
            );
            if new != old {
                removed.push(Change::Settle { chapter: old.chapter, finding: old.finding });
                added.push(Change::Concern(new));
            }
        }
        Ok([removed, added].concat())
    }
}
