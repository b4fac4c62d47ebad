//! A finding's id is hashed from names, so waivers and open findings must follow a change of name.

use std::collections::{BTreeMap, BTreeSet};

use crate::book::{Reader, Result};
use crate::features::check;
use crate::rules::{Finding, Scope};
use crate::story::{Change, ChapterId, EntityId, OpenFinding, Waiver};

/// The changes that keep waivers and open findings on their findings through `changes`, which
/// alter only names. `subject` maps each person to who they are afterwards.
pub fn update_finding_ids(
    book: &Reader,
    changes: &[Change],
    subject: impl Fn(EntityId) -> EntityId,
) -> Result<Vec<Change>> {
    let (waivers, open_findings) = (book.db.all_waivers()?, book.db.open_findings()?);
    let waived = waivers.iter().map(|waiver| waiver.chapter);
    let chapters = waived.chain(open_findings.iter().map(|open| open.chapter)).collect();
    let before = findings_by_chapter(book, &chapters)?;
    let dry_run = book.db.dry_run(changes)?;
    let after = findings_by_chapter(book, &chapters)?;
    drop(dry_run);

    let new_id = |chapter: ChapterId, id: &str| {
        let lists = before.get(&chapter).zip(after.get(&chapter));
        let new = lists.and_then(|(before, after)| successor(id, before, after, &subject));
        new.map_or_else(|| id.to_owned(), |finding| finding.id.clone())
    };
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for old in waivers {
        let finding = new_id(old.chapter, &old.finding);
        let new = Waiver { finding, subject: old.subject.map(&subject), ..old.clone() };
        if new != old {
            removed.push(Change::Unwaive { chapter: old.chapter, finding: old.finding });
            added.push(Change::Waiver(new));
        }
    }
    for old in open_findings {
        let finding = new_id(old.chapter, &old.finding);
        let new = OpenFinding { finding, subject: old.subject.map(&subject), ..old.clone() };
        if new != old {
            removed.push(Change::Settle { chapter: old.chapter, finding: old.finding });
            added.push(Change::OpenFinding(new));
        }
    }
    Ok([removed, added].concat())
}

fn findings_by_chapter(
    book: &Reader,
    chapters: &BTreeSet<ChapterId>,
) -> Result<BTreeMap<ChapterId, Vec<Finding>>> {
    let check = |id| check::recheck(book, &book.db.chapter_by_id(id)?, Scope::Everything);
    chapters.iter().map(|&id| Ok((id, check(id)?))).collect()
}

/// What became of the finding `id`. Among those of its rule and subject, it is the one with the
/// same id or quote, or else the one in the same place.
fn successor<'f>(
    id: &str,
    before: &[Finding],
    after: &'f [Finding],
    subject: impl Fn(EntityId) -> EntityId,
) -> Option<&'f Finding> {
    let old = before.iter().find(|finding| finding.id == id)?;
    let is_alike = |other: &&Finding| {
        other.rule == old.rule && other.subject.map(&subject) == old.subject.map(&subject)
    };
    let is_same = |new: &&Finding| {
        let has_same_quote = !old.quote.whole.is_empty() && new.quote == old.quote;
        new.id == old.id || (has_same_quote && new.message.key == old.message.key)
    };
    let place = before.iter().filter(is_alike).position(|other| other.id == id)?;
    let mut alike = after.iter().filter(is_alike);
    alike.clone().find(is_same).or_else(|| alike.nth(place))
}
