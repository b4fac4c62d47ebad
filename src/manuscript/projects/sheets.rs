//! People and plans of the tools that keep them as Markdown.

use serde_json::json;

use super::Project;
use super::fields::Fields;
use super::markdown::{self, Section, chapters_in};
use super::people::lead_rank;
use crate::manuscript::Result;
use crate::manuscript::heading::{Heading, Style};
use crate::msg;
use crate::statements::Rank;
use crate::story::{Division, DocumentKey, TermKind, Tier};

/// Each field of a card, with the labels that a sheet may have for it.
const DESIGN: [(&str, &[&str]); 6] = [
    ("role", &["身份", "标签", "定位", "Identity", "Tags", "Role"]),
    ("gender", &["性别", "Gender"]),
    ("personality", &["性格", "核心特质", "特征", "Personality"]),
    ("voice", &["说话", "说话方式", "Speech"]),
    ("motivation", &["动机", "核心动机", "Motivation"]),
    ("aliases", &["别名", "Aliases"]),
];

/// The kind of term, if a heading or a role such as `关键线索 / 地点` says that it is no person.
pub fn thing_by(label: &str) -> Option<TermKind> {
    use TermKind::*;
    let kinds = [
        ("势力", Org),
        ("组织", Org),
        ("物品", Item),
        ("道具", Item),
        ("地点", Place),
        ("线索", Term),
    ];
    let mut parts = label.split(['/', '、']).map(markdown::bare);
    parts
        .find_map(|part| kinds.into_iter().find(|(word, _)| part.ends_with(word)))
        .map(|(_, kind)| kind)
}

/// The rank that a text such as `16岁·炼体四层·侍卫` gives first. Of `三层→四层` it is the second.
pub fn rank_in(text: &str) -> Option<&str> {
    let mut clauses = text.split(['，', ',', '。', '；', ';', '·']);
    clauses.find_map(|clause| clause.get(Rank::all_in(clause).pop()?.span))
}

impl Project<'_> {
    /// Puts `name` on file with who they are. Their age and rank are left out, since a sheet is seldom kept up.
    pub(super) fn design(&mut self, file: &str, name: &str, mut sheet: Fields) {
        self.appears(0, file, name);
        let part = sheet.clone().text(&["定位", "Role"]).unwrap_or_default();
        self.offer_lead(file, name, &part);
        for (field, labels) in DESIGN {
            self.set(0, file, name, field, sheet.line(labels).into());
        }
    }

    /// Makes `name` the lead if `part`, such as `主角 / 穿越者`, gives a better claim than anybody has.
    pub(super) fn offer_lead(&mut self, file: &str, name: &str, part: &str) {
        let rank = part.split(['/', '、', '，', ',']).filter_map(lead_rank).min();
        if rank.is_some_and(|rank| self.lead_rank.is_none_or(|best| rank < best)) {
            (self.lead_rank, self.lead) = (rank, Some(name.to_owned()));
            self.delta(0, file, "protagonist", json!({ "name": name }));
        }
    }

    /// The text of a file that should be tables. Whatever else it has goes to the note.
    pub(super) fn tables(&mut self, file: &str) -> Result<String> {
        let text = self.text(file)?.unwrap_or_default();
        let is_other = |line: &&str| !line.trim_start().starts_with(['|', '#']);
        self.set_aside_unless_blank(
            file,
            &Vec::from_iter(text.lines().filter(is_other)).join("\n"),
        );
        Ok(text)
    }

    /// Adds to the document, if there is one already.
    pub(super) fn add_text(&mut self, key: DocumentKey, text: &str) {
        let documents = &mut self.book.lore.documents;
        match documents.iter_mut().find(|(known, _)| *known == key) {
            _ if super::is_unfilled(text) => {}
            Some((_, known)) if known.contains(text.trim()) => {}
            Some((_, known)) => known.extend(["\n\n", text.trim()]),
            None => documents.push((key, text.trim().to_owned())),
        }
    }

    /// Adds the volume that `section` plans, with the title and the range of its heading.
    pub(super) fn volume(&mut self, number: u32, section: &Section<'_>) {
        let heading =
            Heading::read(section.heading, Some(2)).filter(|it| it.style == Style::Volume);
        let title = heading.map(|heading| markdown::bare(&heading.title).to_owned());
        if self.book.divisions.iter().all(|known| known.number != number) {
            self.book.divisions.push(Division {
                title: title.filter(|title| !["", "卷纲", "大纲"].contains(&title.as_str())),
                range: chapters_in(section.heading).pop(),
                ..Division::blank(Tier::Volume, number)
            });
        }
        self.add_text(DocumentKey::Volume(number), section.text);
    }

    pub(super) fn last_chapter(&self) -> u32 {
        self.at_or_before(u32::MAX)
    }

    /// Whether the project has reached `chapter`. What is recorded of a later one has not happened in the book.
    pub(super) fn has_reached(&mut self, chapter: u32) -> bool {
        let has_reached = chapter <= self.last_chapter();
        if !has_reached {
            self.recorded_until = self.recorded_until.max(chapter);
        }
        has_reached
    }

    /// Marks as pending the chapters that have no summary.
    pub(super) fn end_summaries(&mut self) {
        for piece in self.chapters.values_mut() {
            let entries = &piece.record.entries;
            piece.record.head.pending = entries.iter().all(|it| it.declaration.summary.is_none());
        }
    }

    pub(super) fn report_later_records(&mut self) {
        let (until, last) = (self.recorded_until, self.last_chapter());
        self.book
            .notices
            .extend((until > 0).then(|| msg!("project-ahead", until = until, last = last)));
    }
}
