//! Evidence as a reply: passages for JSON, and Markdown that fits in a given room.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Evidence;
use crate::i18n::Localizer;
use crate::msg;
use crate::story::ChapterName;
use crate::text::{Language, one_line, shorten};

/// How many of the chapter's sentences `about` names.
const MAX_ABOUT: usize = 3;
/// How many claims Markdown names.
const MAX_NAMED_CLAIMS: usize = 30;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Ending,
    Claim(usize),
    Others,
}

/// Sentences that stand together in an earlier chapter, word for word.
#[derive(Serialize)]
pub struct Excerpt {
    chapter: ChapterName,
    text: String,
    /// The sentences of the chapter under review that it bears on, the closest first.
    about: Vec<String>,
    #[serde(skip)]
    claim: Option<usize>,
}

impl Evidence {
    pub fn is_empty(&self) -> bool {
        self.picks.is_empty()
    }

    /// The characters of all the sentences.
    pub fn length(&self) -> usize {
        self.picks.iter().map(|pick| pick.text.chars().count()).sum()
    }

    /// In story order.
    pub fn excerpts(&self) -> Vec<Excerpt> {
        self.best_excerpts(self.picks.len())
    }

    /// The excerpts that the `count` most useful sentences make.
    fn best_excerpts(&self, count: usize) -> Vec<Excerpt> {
        let mut picks: Vec<_> = self.picks.iter().take(count).enumerate().collect();
        picks.sort_by_key(|(_, pick)| pick.index);
        let runs = picks.chunk_by(|(_, a), (_, b)| a.index + 1 == b.index && b.gap.is_some());
        let excerpts = runs.map(|run| {
            let mut text = run[0].1.text.clone();
            for (_, pick) in &run[1..] {
                text.extend([pick.gap.as_deref().unwrap_or_default(), &pick.text]);
            }
            let mut claims: Vec<_> = run.iter().map(|(rank, pick)| (*rank, pick.claim)).collect();
            claims.sort_unstable();
            let mut about: Vec<String> = Vec::new();
            for (_, claim) in &claims {
                let sentence = claim.map_or(&self.opening, |claim| &self.claims[claim]);
                if about.len() < MAX_ABOUT && !about.contains(sentence) {
                    about.push(sentence.clone());
                }
            }
            Excerpt { chapter: run[0].1.chapter.clone(), text, about, claim: claims[0].1 }
        });
        excerpts.collect()
    }

    /// A section of at most `room` characters, and whether it has all the evidence.
    pub fn markdown(&self, localizer: Localizer<'_>, room: usize) -> (String, bool) {
        let mut count = self.picks.len();
        while count > 0 {
            let section = self.section(localizer, count);
            let length = section.chars().count();
            if length <= room {
                return (section, count == self.picks.len());
            }
            count = (count * room / length).min(count - 1);
        }
        (String::new(), self.is_empty())
    }

    /// The most useful excerpts come under the start of the sentence that each bears on most, so that
    /// the two are read together. The others follow in story order.
    fn section(&self, localizer: Localizer<'_>, count: usize) -> String {
        let mut named = Vec::new();
        for claim in self.picks.iter().filter_map(|pick| pick.claim) {
            if named.len() < MAX_NAMED_CLAIMS && !named.contains(&claim) {
                named.push(claim);
            }
        }
        let mut groups: BTreeMap<_, Vec<Excerpt>> = BTreeMap::new();
        for excerpt in self.best_excerpts(count) {
            let group = match excerpt.claim {
                None => Group::Ending,
                Some(claim) if named.contains(&claim) => Group::Claim(claim),
                Some(_) => Group::Others,
            };
            groups.entry(group).or_default().push(excerpt);
        }
        let shown = if localizer.language() == Language::English { 40 } else { 14 };
        let mut lines = vec![format!("## {}", localizer.say(&msg!("evidence-heading")))];
        for (group, excerpts) in groups {
            let label = match group {
                Group::Ending => localizer.say(&msg!("evidence-ending")),
                Group::Claim(at) => shorten(&one_line(&localizer.redact(&self.claims[at])), shown),
                Group::Others => localizer.say(&msg!("evidence-others")),
            };
            lines.push(format!("> {label}"));
            for of_chapter in excerpts.chunk_by(|a, b| a.chapter == b.chapter) {
                let texts: Vec<_> = of_chapter.iter().map(|it| one_line(&it.text)).collect();
                lines.push(format!("[{}]{}", of_chapter[0].chapter, texts.join("¦")));
            }
        }
        lines.join("\n") + "\n\n"
    }
}
