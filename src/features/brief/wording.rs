//! A briefing in words, as sections in order of priority.

use super::budget::Section;
use super::debts::Due;
use super::reply::{ReplyBuilder, list_section};
use super::{Briefing, Extract, present};
use super::{Budget, CHAPTER_RULES, Filled, put_rules};
use crate::features::query::CharacterView;
use crate::features::query::lines::{self, joined, labelled};
use crate::guide::Guide;
use crate::i18n;
use crate::i18n::{Localizer, Redactor, call_value};
use crate::msg;
use crate::prose::sentences;
use crate::story::{Attribute, ChapterName, List, Workflow, WorldList};
use crate::text::Message;

/// The field of a card that says how somebody speaks.
const VOICE: &str = "voice";

/// The cacheable part has a quarter of what a brief has beyond this, or else little but the title.
const CHAPTER_FIRST: usize = 1500;

pub fn render(
    localizer: Localizer<'_>,
    brief: &Briefing,
    guide: &Guide,
    budget: &Budget<'_>,
) -> Filled {
    let mut reply = ReplyBuilder::new(localizer, (budget.free)(budget.usual));
    let sections = begin(&mut reply, brief, budget.whole);
    put_rules(&mut reply, guide, brief, budget.rules, budget.whole);
    reply.close(&sections, &[CHAPTER_RULES])
}

/// Puts the cacheable sections of a brief of `whole` characters in `reply`, and returns the others.
pub fn begin(reply: &mut ReplyBuilder<'_>, brief: &Briefing, whole: usize) -> Vec<Section> {
    let (cacheable, per_chapter) = sections(reply.localizer, brief);
    reply.put_cacheable(&cacheable, (whole.saturating_sub(CHAPTER_FIRST) / 4).max(whole / 20));
    per_chapter
}

/// The sections that are the same for every chapter, and this chapter's own.
pub fn sections(localizer: Localizer<'_>, brief: &Briefing) -> (Vec<Section>, Vec<Section>) {
    let words = Words { localizer, brief };
    let cacheable = vec![words.book(), words.style(), words.lessons()];
    let mut per_chapter = vec![
        words.outline(),
        words.withheld(),
        words.previous(),
        words.ending(),
        words.cast(),
        words.present(),
        words.viewpoint(),
        words.debts(),
        words.plan(),
        words.world(),
        words.settings(),
        words.cards(),
        words.summaries(),
        words.recalled(),
        words.overused(),
    ];
    let mut pieces = cacheable.iter().chain(&per_chapter).flat_map(|section| &section.pieces);
    let has_redactions = pieces.any(|piece| localizer.redact(piece).contains(Redactor::MARK));
    per_chapter.insert(0, words.task(has_redactions));
    (cacheable, per_chapter)
}

struct Words<'w> {
    localizer: Localizer<'w>,
    brief: &'w Briefing,
}

impl Words<'_> {
    fn book(&self) -> Section {
        let (localizer, meta) = (self.localizer, &self.brief.meta);
        let genres: Vec<_> = meta.genre.iter().chain(&meta.genre_tags).collect();
        let line = joined([
            Some(localizer.spell(&meta.title)),
            (!genres.is_empty()).then(|| localizer.spell(genres)),
            meta.logline.as_ref().map(|logline| localizer.spell(logline)),
        ]);
        let follows = meta.follows.iter().map(|it| {
            localizer.say(&msg!("brief-follows", from = it.book.as_str(), number = it.number))
        });
        let lines = [line].into_iter().chain(follows);
        self.list("book", msg!("brief-book"), (0, 30), "webnovel_status".to_owned(), lines)
    }

    fn style(&self) -> Section {
        let guides = &self.brief.style.guides;
        let name = guides.first().map(|(name, _)| self.localizer.spell(name)).unwrap_or_default();
        // Several guides each need a heading, or the second would seem to be part of the first.
        let headed =
            |(name, text): &(String, String)| match guides.len() > 1 && !text.starts_with("# ") {
                true => format!("# {name}\n{text}"),
                false => text.clone(),
            };
        let text = guides.iter().map(headed).collect::<Vec<_>>();
        let fetch = format!("webnovel_query kind=setting name={}", call_value(name));
        self.text("style", msg!("brief-style"), (0, 50), fetch, &text.join("\n"))
    }

    fn lessons(&self) -> Section {
        let banned = labelled(
            self.localizer,
            msg!("label-banned"),
            self.brief.meta.options.banned_words.clone(),
        );
        let lessons = self.brief.style.lessons.iter().filter_map(|lesson| {
            // An untitled lesson goes by its first words.
            match lesson.content.starts_with(lesson.title.trim_end_matches('…')) {
                true => Some(self.localizer.spell(&lesson.content)),
                false => labelled(self.localizer, &lesson.title, &lesson.content),
            }
        });
        let fetch = "webnovel_memory action=recall".to_owned();
        self.list("lessons", msg!("brief-lessons"), (0, 50), fetch, lessons.chain(banned))
    }

    fn task(&self, has_redactions: bool) -> Section {
        let brief = self.brief;
        let length = i18n::length(brief.length, brief.meta.language);
        let task = match brief.meta.workflow {
            Workflow::Light => msg!("brief-task", length = length, receipt = &brief.receipt),
            _ => msg!("brief-task-gated", length = length, receipt = &brief.receipt),
        };
        let marks = has_redactions.then(|| msg!("brief-marks", mark = Redactor::MARK));
        let heading = msg!("brief-chapter", chapter = &brief.chapter);
        let lines = self
            .said(brief.blockers.iter().chain(&brief.waiting_draft).chain([&task]).chain(&marks));
        self.list("task", heading, (10, 100), self.longer_brief(), lines)
    }

    fn outline(&self) -> Section {
        let chapter = call_value(&self.brief.chapter);
        let fetch = format!("webnovel_outline action=read scope=chapter chapter={chapter}");
        let outline = self.brief.outline.as_deref().unwrap_or_default();
        self.text("outline", msg!("brief-outline"), (30, 100), fetch, outline)
    }

    fn withheld(&self) -> Section {
        let knowledge = &self.brief.knowledge;
        let forbidden =
            labelled(self.localizer, msg!("label-forbidden"), self.brief.forbidden.clone());
        let later = (knowledge.withheld.iter())
            .map(|(fact, number)| msg!("brief-withheld", fact = fact, number = *number));
        let now = knowledge.to_reveal.iter().map(|fact| msg!("brief-to-reveal", fact = fact));
        let lines = now.chain(later).map(|message| self.localizer.say(&message));
        let lines = forbidden.into_iter().chain(lines);
        let section =
            self.list("withheld", msg!("brief-reveals"), (4, 10), self.query("knowledge"), lines);
        Section { is_cut: knowledge.is_cut, ..section }
    }

    fn previous(&self) -> Section {
        let localizer = self.localizer;
        let lines = self.brief.recent.last().into_iter().flat_map(|chapter| {
            let summary = (chapter.summary.as_ref()).map_or_else(
                || localizer.say(&msg!("brief-no-summary")),
                |text| localizer.spell(text),
            );
            let day =
                self.brief.story_day.map(|day| localizer.say(&msg!("brief-story-day", day = day)));
            [
                joined(lines::chapter_close(localizer, chapter).into_iter().chain([day])),
                joined([Some(lines::chapter_heading(localizer, chapter)), Some(summary)]),
            ]
        });
        let fetch = format!("webnovel_query kind=chapter chapter={}", self.previous_name());
        self.list("previous", msg!("brief-previous"), (4, 8), fetch, lines)
    }

    fn ending(&self) -> Section {
        let fetch = format!(
            "webnovel_outline action=read scope=text committed=true chapter={}",
            self.previous_name()
        );
        let section =
            self.text("ending", msg!("brief-ending"), (18, 25), fetch, &self.brief.ending);
        Section { keep_end: true, ..section }
    }

    fn cast(&self) -> Section {
        let (localizer, cast) = (self.localizer, &self.brief.cast);
        let (carded, others) = self.brief.present.people.split_at(cast.cards.len());
        let cards = cast.cards.iter().zip(carded).map(|(card, (_, stated))| {
            let state = lines::character_state(localizer, &self.dated(card));
            let speech =
                card.details.get(VOICE).and_then(|voice| lines::detail(localizer, VOICE, voice));
            joined([Some(state), speech].into_iter().chain(self.said(stated).map(Some)))
        });
        let (described, named): (Vec<_>, Vec<_>) =
            others.iter().partition(|(_, stated)| !stated.is_empty());
        let people = cards.chain(described.into_iter().map(|(name, stated)| {
            joined([lines::bold(localizer, name)].into_iter().chain(self.said(stated).map(Some)))
        }));
        let absent =
            cast.absent.iter().map(|(name, how)| msg!("with-aside", name = name, aside = *how));
        let lists = [
            labelled(
                localizer,
                msg!("label-in-prose"),
                Vec::from_iter(named.iter().map(|(name, _)| name)),
            ),
            labelled(localizer, msg!("label-also-on-stage"), cast.others.clone()),
            labelled(localizer, msg!("label-strangers"), cast.strangers.clone()),
            labelled(localizer, msg!("label-absent"), absent.collect::<Vec<_>>()),
        ];
        let lines = people.chain(lists.into_iter().flatten());
        let section =
            self.list("cast", msg!("brief-cast"), (14, 22), self.query("character"), lines);
        Section { is_cut: !cast.others.is_empty(), ..section }
    }

    /// `card` with the chapter after each value that may have changed since.
    fn dated(&self, card: &CharacterView) -> CharacterView {
        let mut dated = card.clone();
        for (attribute, value) in [
            (Attribute::Realm, &mut dated.realm),
            (Attribute::Location, &mut dated.location),
            (Attribute::Condition, &mut dated.condition),
        ] {
            if let Some(since) =
                card.since.get(&attribute).filter(|since| **since != ChapterName::CANON)
            {
                *value = self.localizer.say(&present::dated(value, since));
            }
        }
        dated
    }

    fn present(&self) -> Section {
        let present = &self.brief.present;
        let lines = self.said(present.conflicts.iter().chain(&present.lines));
        self.list("present", msg!("brief-present"), (6, 12), self.longer_brief(), lines)
    }

    fn viewpoint(&self) -> Section {
        let (localizer, knowledge) = (self.localizer, &self.brief.knowledge);
        let card = self.brief.cast.cards.first();
        let name = card.map(|card| card.name.as_str()).unwrap_or_default();
        let facts = |facts: &[(String, Vec<String>)]| -> Vec<Message> {
            let quoted = facts.iter().map(|(fact, others)| match msg!("quoted", text = fact) {
                fact if others.is_empty() => fact,
                fact => msg!("brief-known-to", fact = fact, names = others.clone()),
            });
            quoted.collect()
        };
        let mistaken =
            card.iter().flat_map(|card| &card.mistaken).map(|text| msg!("quoted", text = text));
        let lines = [
            labelled(localizer, msg!("label-must-not-know"), facts(&knowledge.unknown)),
            labelled(localizer, List::Mistaken, mistaken.collect::<Vec<_>>()),
            labelled(localizer, msg!("label-knows"), facts(&knowledge.known)),
        ];
        let fetch = self.query(&format!("knowledge name={}", call_value(name)));
        let heading = msg!("brief-viewpoint", name = name);
        self.list("viewpoint", heading, (4, 10), fetch, lines.into_iter().flatten())
    }

    fn debts(&self) -> Section {
        let (localizer, debts) = (self.localizer, &self.brief.debts);
        let fetch = self.query("foreshadowing status=open");
        let line = |Due { debt, passage }: &Due| {
            let mut debt = debt.clone();
            debt.evidence = debt.evidence.filter(|_| passage.is_none());
            let passage =
                passage.as_ref().and_then(|text| labelled(localizer, msg!("label-quote"), text));
            joined([Some(debt.line(localizer)), passage])
        };
        let also_due = labelled(localizer, msg!("label-also-due"), debts.also_due.clone());
        let coming = labelled(localizer, msg!("label-not-yet-due"), debts.coming.clone());
        let others = (debts.others_open > 0).then(|| {
            localizer.say(&msg!("brief-other-debts", count = debts.others_open, call = &fetch))
        });
        let lines = debts.listed.iter().map(line).chain(also_due).chain(coming).chain(others);
        let section = self.list("debts", msg!("brief-debts"), (16, 20), fetch.clone(), lines);
        Section { is_cut: !debts.also_due.is_empty(), ..section }
    }

    fn plan(&self) -> Section {
        let lines = self.said(&self.brief.plan);
        self.list("plan", msg!("brief-plan"), (0, 6), self.longer_brief(), lines)
    }

    fn world(&self) -> Section {
        let (localizer, world_notes) = (self.localizer, &self.brief.world_notes);
        let lines = [
            labelled(localizer, msg!("label-power-system"), world_notes.power_system.join(" < ")),
            labelled(localizer, WorldList::Rules, world_notes.rules.clone()),
        ];
        let lines = lines.into_iter().flatten();
        let section = self.list("world", msg!("brief-world"), (0, 4), self.query("world"), lines);
        Section { is_cut: world_notes.has_more_rules, ..section }
    }

    fn settings(&self) -> Section {
        let (localizer, world_notes) = (self.localizer, &self.brief.world_notes);
        let terms = world_notes
            .terms
            .iter()
            .filter_map(|term| labelled(localizer, &term.name, term.note.as_ref()?));
        let lines = self
            .said(&world_notes.holders)
            .chain(terms)
            .chain(self.extracts(&world_notes.sections));
        let fetch = world_notes.cut_setting.as_ref().map_or_else(
            || self.longer_brief(),
            |name| format!("webnovel_query kind=setting name={}", call_value(name)),
        );
        let section = self.list("settings", msg!("brief-settings"), (0, 12), fetch, lines);
        Section { is_cut: world_notes.cut_setting.is_some(), ..section }
    }

    fn cards(&self) -> Section {
        let lines = self.brief.cast.cards.iter().enumerate().filter_map(|(place, card)| {
            let mut rest = card.clone();
            rest.details.remove(VOICE);
            // The viewpoint's mistaken beliefs are listed with what they know.
            if place == 0 {
                rest.mistaken.clear();
            }
            let details = lines::character_details(self.localizer, &rest);
            let name = self.localizer.spell(&card.name);
            (!details.is_empty()).then(|| format!("**{name}** · {}", details.join(" · ")))
        });
        self.list("cards", msg!("brief-cards"), (0, 10), self.longer_brief(), lines)
    }

    fn summaries(&self) -> Section {
        let localizer = self.localizer;
        let earlier = self.brief.recent.iter().rev().skip(1).take(5);
        let chapters = earlier
            .filter(|chapter| chapter.summary.is_some())
            .map(|chapter| lines::chapter_summary(localizer, chapter));
        let lines = (self.extracts(&self.brief.abridged).chain(chapters))
            .chain(self.extracts(&self.brief.summaries));
        let fetch = self.longer_brief();
        self.list("summaries", msg!("brief-summaries"), (0, 12), fetch, lines)
    }

    fn recalled(&self) -> Section {
        let (fetch, lines) = (self.longer_brief(), self.extracts(&self.brief.recalled));
        self.list("recalled", msg!("brief-recalled"), (0, 10), fetch, lines)
    }

    fn overused(&self) -> Section {
        let phrases = self.brief.style.overused.iter();
        let phrases = phrases.map(|(phrase, uses)| format!("{phrase} ×{uses}")).collect::<Vec<_>>();
        let fetch = self.longer_brief();
        self.list(
            "overused",
            msg!("brief-overused"),
            (0, 3),
            fetch,
            [self.localizer.spell(phrases)],
        )
    }

    /// For what only a brief puts together.
    fn longer_brief(&self) -> String {
        format!("webnovel_context chapter={} maxChars=60000", call_value(&self.brief.chapter))
    }

    fn previous_name(&self) -> String {
        call_value(self.brief.recent.last().map_or(&self.brief.as_of, |previous| &previous.chapter))
    }

    fn query(&self, kind: &str) -> String {
        format!("webnovel_query kind={kind} asOf={}", call_value(&self.brief.as_of))
    }

    fn said<'m>(
        &self,
        messages: impl IntoIterator<Item = &'m Message>,
    ) -> impl Iterator<Item = String> {
        messages.into_iter().map(|message| self.localizer.say(message))
    }

    fn extracts(&self, extracts: &[Extract]) -> impl Iterator<Item = String> {
        extracts
            .iter()
            .filter_map(|extract| labelled(self.localizer, extract.label.clone(), &extract.text))
    }

    fn list(
        &self,
        id: &'static str,
        heading: Message,
        percentages: (usize, usize),
        fetch: String,
        lines: impl IntoIterator<Item = String>,
    ) -> Section {
        list_section(self.localizer, id, heading, percentages, fetch, lines)
    }

    /// `text` may be cut inside a sentence, so it must be redacted already.
    fn text(
        &self,
        id: &'static str,
        heading: Message,
        percentages: (usize, usize),
        fetch: String,
        text: &str,
    ) -> Section {
        // Its own headings go below the brief's.
        let mut pieces = Vec::new();
        for line in text.split_inclusive('\n') {
            let mut line_pieces = sentences(line).map(str::to_owned);
            if line.starts_with('#') {
                pieces.extend(line_pieces.next().map(|first| format!("##{first}")));
            }
            pieces.extend(line_pieces);
        }
        Section { pieces, ..self.list(id, heading, percentages, fetch, []) }
    }
}
