//! The names to look for in a chapter's prose.

use std::collections::{BTreeMap, BTreeSet};

use crate::prose::{Meaning, Names, Scan};
use crate::story::{Claim, EntityId, Fact, List, TermKind, World, WorldList};
use crate::text::{Language, name_key};

/// The caller may leave out any name that cannot occur in the text.
#[derive(Default)]
pub struct Roster {
    /// Names and aliases.
    pub people: Vec<(String, EntityId)>,
    pub excluded: Vec<String>,
    /// Unique items, each with somebody who has or had it.
    pub items: Vec<(String, EntityId)>,
    /// Each spelling of a term, with the term's own name.
    pub terms: Vec<(String, String)>,
    pub places: Vec<String>,
    pub world: World,
}

impl Roster {
    /// Adds the names that `facts` introduce. `names` must cover every entity that they mention.
    pub fn add<'f>(
        &mut self,
        facts: impl IntoIterator<Item = &'f Fact>,
        names: &BTreeMap<EntityId, String>,
    ) {
        for fact in facts {
            match &fact.claim {
                Claim::Appears { character, .. } => {
                    self.people.extend(names.get(character).map(|name| (name.clone(), *character)))
                }
                Claim::Gains { character, list: List::Aliases, entry, .. } => {
                    self.people.push((entry.clone(), *character))
                }
                Claim::Gains { list: List::Excludes, entry, .. } => {
                    self.excluded.push(entry.clone())
                }
                Claim::Gains { character, list: List::Items, entry, unique: true } => {
                    self.items.push((entry.clone(), *character))
                }
                Claim::World { list: WorldList::Locations, entry } => {
                    self.places.push(entry.clone())
                }
                Claim::World { list: WorldList::Factions, entry } => {
                    self.terms.push((entry.clone(), entry.clone()))
                }
                Claim::PowerSystem { tiers } => self.world.declare_ladder(tiers),
                Claim::Term { term, category, aliases, .. } => {
                    let Some(name) = names.get(term) else { continue };
                    for spelling in aliases.iter().chain([name]) {
                        self.add_term(spelling, name, *category == Some(TermKind::Place));
                    }
                }
                _ => {}
            }
        }
    }

    pub fn add_term(&mut self, spelling: &str, name: &str, is_place: bool) {
        if is_place {
            self.places.push(spelling.to_owned());
        } else {
            self.terms.push((spelling.to_owned(), name.to_owned()));
        }
    }

    /// A name as prose would write it: without an article, or a description in brackets.
    pub fn bare(name: &str) -> &str {
        let name = name.split(['（', '(', '：', ':']).next().unwrap_or(name).trim();
        let name =
            ["the ", "The "].iter().find_map(|article| name.strip_prefix(article)).unwrap_or(name);
        name.trim_matches(['《', '》'])
    }

    pub fn names(&self, language: Language) -> Names<EntityId> {
        let people = self.people.iter().map(|(name, id)| (name.as_str(), Meaning::Person(*id)));
        let excluded = self.excluded.iter().map(|phrase| (phrase.as_str(), Meaning::Excluded));
        let items = self.items.iter().map(|(item, _)| item);
        let item_keys: BTreeMap<String, usize> =
            items.clone().map(|item| name_key(item)).zip(0..).collect();
        let meaning = |name: &str| {
            item_keys.get(&name_key(name)).map_or(Meaning::Term, |index| Meaning::Item(*index))
        };
        let terms = self.terms.iter().map(|(spelling, name)| (spelling, name));
        let spellings = items.map(|item| (item, item)).chain(terms);
        let things = spellings.map(|(spelling, name)| (Self::bare(spelling), meaning(name)));
        let places = self.places.iter().map(|place| (Self::bare(place), Meaning::Place));
        let tiers: Vec<String> =
            self.world.power_system.iter().map(|tier| tier.to_lowercase()).collect();
        let ranks = tiers.iter().zip(0..).flat_map(|(tier, index)| {
            [tier, World::stem(tier)].map(|name| (name, Meaning::Rank(index)))
        });
        Names::new(language, people.chain(excluded).chain(things).chain(places).chain(ranks))
    }

    /// The people whom `scan` names, and the holders of the items that it names.
    pub fn concerned(&self, scan: &Scan<'_, EntityId>) -> BTreeSet<EntityId> {
        let meanings: BTreeSet<_> = scan.meanings().collect();
        let key = |meaning: &Meaning<EntityId>| match meaning {
            Meaning::Item(index) => Some(name_key(&self.items.get(*index)?.0)),
            _ => None,
        };
        let keys: BTreeSet<String> = meanings.iter().filter_map(key).collect();
        let holders = self
            .items
            .iter()
            .filter(|(item, _)| !keys.is_empty() && keys.contains(&name_key(item)));
        meanings
            .iter()
            .filter_map(|meaning| meaning.person())
            .chain(holders.map(|(_, id)| *id))
            .collect()
    }
}
