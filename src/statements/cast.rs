//! Adds up how the chapters use each name, and decides who the book's people are.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{NameUse, Shape};
use crate::prose::{Class, short_names};
use crate::text::{Language, name_key};

/// Each further person is compared with this many.
const MAX_MAIN_PEOPLE: usize = 100;

/// How all the chapters up to some point use a name. `P` is a place in the story.
#[derive(Clone, Debug)]
pub struct NameTotal<P> {
    /// Its `short_for` is the full name that most of its mentions were short for, if there is one.
    pub uses: NameUse,
    pub first: P,
    pub last: P,
}

impl<P: Copy + Ord> NameTotal<P> {
    /// Adds up the totals of one name's spellings and uses, under the spelling that is used most.
    pub fn merge(parts: Vec<Self>) -> Option<Self> {
        let count = |is_same: &dyn Fn(&NameUse) -> bool| -> u32 {
            parts.iter().filter(|part| is_same(&part.uses)).map(|part| part.uses.mentions).sum()
        };
        let names = parts.iter().map(|part| &part.uses.name);
        let name = names.max_by_key(|name| count(&|uses| uses.name == **name))?.clone();
        let full = parts.iter().filter_map(|part| part.uses.short_for.as_deref()).find(|full| {
            count(&|uses| uses.short_for.as_deref().map(name_key) == Some(name_key(full))) * 2
                > count(&|_| true)
        });
        let blank = NameUse { name, short_for: full.map(str::to_owned), ..NameUse::default() };
        Some(Self {
            uses: parts.iter().fold(blank, |all, part| all.with(&part.uses)),
            first: parts.iter().map(|part| part.first).min()?,
            last: parts.iter().map(|part| part.last).max()?,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Person<P> {
    pub name: String,
    /// The most used first.
    pub aliases: Vec<String>,
    pub mentions: u32,
    pub gender: Option<Class>,
    pub first: P,
    pub last: P,
}

impl<P: Copy + Ord> Person<P> {
    /// Takes in somebody who turns out to be the same person.
    pub fn absorb(&mut self, other: Self) {
        self.aliases.extend([other.name].into_iter().chain(other.aliases));
        self.mentions += other.mentions;
        (self.first, self.last) = (self.first.min(other.first), self.last.max(other.last));
    }
}

/// The people among `names`, the most mentioned first. `settled` says of a name that it is a person's or is not,
/// where the book has that on file.
pub fn cast<P: Copy + Ord>(
    mut names: Vec<NameTotal<P>>,
    settled: &dyn Fn(&str) -> Option<bool>,
) -> Vec<Person<P>> {
    names.retain(|total| settled(&total.uses.name) != Some(false));
    names.sort_by_key(|total| Reverse(total.uses.mentions));
    let keys: BTreeMap<String, usize> =
        names.iter().zip(0..).map(|(total, index)| (name_key(&total.uses.name), index)).collect();
    let mut groups: BTreeMap<usize, Vec<&NameTotal<P>>> = BTreeMap::new();
    let owners = owners_of_parts(&names);
    for (index, total) in names.iter().enumerate() {
        let stated =
            total.uses.short_for.as_ref().and_then(|full| keys.get(&name_key(full)).copied());
        let owner = match owners.get(&name_key(&total.uses.name)).map(Vec::as_slice) {
            // Two cards are two people, and the caller joins the names of one card.
            _ if settled(&total.uses.name).is_some() && total.uses.shape() == Shape::Address => {
                index
            }
            _ if total.uses.as_thing * 4 > total.uses.mentions => index,
            Some([owner]) => *owner,
            // A family's name is nobody's, unless the book calls one of them by it.
            Some([first, ..]) if total.uses.acts * 8 < total.uses.mentions || stated.is_none() => {
                if names[*first].uses.name.contains(' ') {
                    continue;
                } else {
                    index
                }
            }
            _ => stated.unwrap_or(index),
        };
        groups.entry(owner).or_default().push(total);
    }
    let mut people: Vec<Person<P>> = groups
        .into_iter()
        .filter_map(|(owner, forms)| person(&names[owner], &forms, settled))
        .collect();
    people.sort_by_key(|person| Reverse(person.mentions));
    // 赵太 and 林昭银 are 赵太和 and 林昭, cut in the wrong place.
    let mut sure: Vec<(String, u32)> = Vec::new();
    people.retain(|person| {
        let is_miscut = sure.iter().any(|(name, mentions)| {
            let overlaps = name.starts_with(&person.name) || person.name.starts_with(name);
            overlaps
                && *mentions > person.mentions * 3
                && name.len().abs_diff(person.name.len()) == '赵'.len_utf8()
        });
        sure.extend((sure.len() < MAX_MAIN_PEOPLE).then(|| (person.name.clone(), person.mentions)));
        !is_miscut || settled(&person.name).is_some()
    });
    people
}

/// For each part of a full name, such as Mara or 照野, the full names that have it.
fn owners_of_parts<P>(names: &[NameTotal<P>]) -> BTreeMap<String, Vec<usize>> {
    let mut owners: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, NameTotal { uses, .. }) in names.iter().enumerate() {
        let is_spelled = uses.name.contains([' ', '·', '・']) && uses.as_thing * 4 <= uses.mentions;
        if is_spelled || (uses.shape() == Shape::Full && uses.is_person()) {
            for part in short_names(&uses.name, Language::guess(&uses.name)) {
                owners.entry(name_key(part)).or_default().push(index);
            }
        }
    }
    // A spelling that is met once does not compete with one that is met often.
    for owners in owners.values_mut() {
        let most = owners.first().map_or(0, |&first| names[first].uses.mentions);
        owners.retain(|&owner| names[owner].uses.mentions * 4 > most);
    }
    owners
}

fn person<P: Copy + Ord>(
    owner: &NameTotal<P>,
    forms: &[&NameTotal<P>],
    settled: &dyn Fn(&str) -> Option<bool>,
) -> Option<Person<P>> {
    let nobody = NameUse { name: owner.uses.name.clone(), ..NameUse::default() };
    let all = forms.iter().fold(nobody, |all, form| all.with(&form.uses));
    let aliases = forms.iter().map(|form| &form.uses.name).filter(|name| **name != all.name);
    (all.is_person() || forms.iter().any(|form| settled(&form.uses.name).is_some()))
        .then_some(())?;
    Some(Person {
        aliases: aliases.cloned().collect(),
        mentions: all.mentions,
        gender: all.gender().filter(|_| all.male + all.female > 1),
        first: forms.iter().map(|form| form.first).min()?,
        last: forms.iter().map(|form| form.last).max()?,
        name: all.name,
    })
}
