//! A person or a place that is not on file plays a part.

use std::collections::BTreeSet;

use crate::prose::{Span, misspellings};
use crate::rules::prelude::*;
use crate::statements::{NameUse, Shape};
use crate::text::{is_cjk, name_key};

pub const RULE: Rule = Rule {
    name: "unknown-name",
    severity: Severity::Info,
    reports: "Someone who is not on file acts or speaks, or somebody goes to a place that is not on file. The first eight are listed, and none that the last 20 chapters have",
    misses: "A Chinese name with no usual surname that acts only once, places without a usual ending such as 城 or Harbour, and names that are only spoken of",
    thresholds: &[],
    english: "
person-unknown = { $name } looks like a person who is not on file.
    .hint = Declare them, or add the name to the aliases of whoever it means.
place-unknown = { $name } looks like a place that is not on file.
    .hint = Declare it, so that later chapters spell it the same way.
",
    chinese: "
person-unknown = { $name }像是一个还没有登记的人物。
    .hint = 请登记此人；若是已有人物的别称，请加进那个人物的别名（aliases）。
place-unknown = { $name }像是一个还没有登记的地点。
    .hint = 请登记，以免日后写法不一。
",
    check,
};

const MAX_LISTED: usize = 8;
const BUILDINGS: [char; 5] = ['楼', '樓', '坊', '街', '巷'];

struct Newcomer {
    /// Where the name first stands.
    span: Span,
    is_place: bool,
}

fn check(submission: &Submission<'_>) -> Vec<RawFinding> {
    let document = submission.document;
    let stated = submission.stated;
    let is_unknown = |span: &Span| {
        let words = document
            .sentence_at(span.start)
            .into_iter()
            .flat_map(|sentence| document.words_of(sentence));
        !words.into_iter().any(|word| {
            word.name.is_some() && word.span.start < span.end && span.start < word.span.end
        })
    };
    // 沈师兄 is most often the 沈 who is on file.
    let is_on_file = |name: &NameUse| {
        let has_part = |(known, _): &(String, EntityId)| {
            name_key(known).contains(|c| name_key(&name.name).contains(c))
        };
        name.shape() == Shape::Address && submission.roster.people.iter().any(has_part)
    };
    // 林河正 and 见林河 are 林河, with a word beside it.
    let has_known_name = |name: &str| {
        let key = name_key(name);
        let cuts = key.char_indices().flat_map(|(at, _)| [&key[at..], &key[..at]]);
        let mut parts = cuts.filter(|part| {
            part.len() == key.len() || (part.starts_with(is_cjk) && part.chars().count() > 1)
        });
        parts.any(|part| stated.known_names.contains(part))
    };
    let is_short = |name: &NameUse| {
        let mut full =
            stated.new_names.iter().filter(|full| name.short_for.as_ref() == Some(&full.name));
        name.short_for.is_some() && full.next().is_none_or(NameUse::plays_a_part)
    };
    let people = stated.new_names.iter().filter(|name| {
        name.plays_a_part() && !is_on_file(name) && !is_short(name) && !has_known_name(&name.name)
    });
    let people = people
        .map(|name| Newcomer { span: name.offset..name.offset + name.name.len(), is_place: false });
    // 教学楼 is any one, unless the chapter comes back to it.
    let places = document.new_places().filter(|place| {
        let name = document.slice(place);
        !has_known_name(name)
            && (!name.ends_with(BUILDINGS) || document.text.matches(name).nth(1).is_some())
    });
    let mut newcomers: Vec<_> = places
        .map(|span| Newcomer { span, is_place: true })
        .chain(people)
        .filter(|newcomer| is_unknown(&newcomer.span))
        .collect();
    newcomers.sort_by_key(|newcomer| newcomer.span.start);
    if !newcomers.is_empty() {
        let names = submission.roster.people.iter().map(|(name, _)| name.as_str());
        let misspelt: BTreeSet<&str> =
            misspellings(document, names).iter().map(|(span, _)| document.slice(span)).collect();
        newcomers.retain(|newcomer| !misspelt.contains(document.slice(&newcomer.span)));
    }
    let places = submission.facts.iter().filter_map(|fact| match &fact.claim {
        Claim::Attribute { attribute: Attribute::Location, value, .. } => Some(value),
        Claim::Event { location, .. } => location.as_ref(),
        _ => None,
    });
    let ending = submission.head.ending.iter().flat_map(|ending| &ending.location);
    let places: Vec<_> = places.chain(ending).collect();
    // A declared location is a place, even if it starts with a surname as 柳湾 does.
    for newcomer in &mut newcomers {
        newcomer.is_place |= places.iter().any(|place| *place == document.slice(&newcomer.span));
    }
    let report = |Newcomer { span, is_place }| {
        let name = document.slice(&span);
        let (message, fix) = if is_place {
            (msg!("place-unknown", name = name), SuggestedFix::place(name))
        } else {
            (msg!("person-unknown", name = name), SuggestedFix::character(name, None, name))
        };
        submission.finding_with_examples(message, &[span], name).with_fix(fix)
    };
    newcomers.into_iter().take(MAX_LISTED).map(report).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::test_scene::*;

    #[test]
    fn new_people_and_places_are_offered() {
        let fixes = |text| {
            let findings = Scene::new(&RULE, &["沈砚", "Ash"]).findings(text);
            findings.into_iter().filter_map(|finding| finding.fix).collect::<Vec<_>>()
        };
        let person = |name| SuggestedFix::character(name, None, name);
        assert_eq!(
            fixes("沈砚来到落霞镇。柳三娘笑道：“住店？”"),
            [SuggestedFix::place("落霞镇"), person("柳三娘")]
        );
        assert_eq!(
            fixes("Ash rode to Gull Harbour. \"Late,\" said Odo."),
            [SuggestedFix::place("Gull Harbour"), person("Odo")]
        );
        assert_eq!(fixes("沈砚来到小镇。高兴之余，马上点了点头。方才那人把锅踢进河里。"), []);
        let after = Scene::new(&RULE, &["沈砚"]).told("韩青点了点头。韩青笑了。");
        after.assert_quiet(&[
            "韩青笑了。",
            "他看见韩青山一样站着。韩青正蹲在门口。",
            "办事员笑了。办事员笑了。他进了教学楼。",
        ]);
        assert_eq!(fixes("Rain fell. Somewhere a dog barked at Ash."), []);
    }
}
