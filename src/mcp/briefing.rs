//! A briefing in words, as sections in order of priority.

use super::lines::{self, joined, labelled};
use super::voice::Voice;
use crate::brief::Section;
use crate::library::{Briefing, Due, Extract, Veil};
use crate::msg;
use crate::prose::sentences;
use crate::story::{List, WorldList};
use crate::text::{Argument, Message};

/// The field of a card that says how somebody speaks.
const VOICE: &str = "voice";

/// The sections that are the same for every chapter, and this chapter's own.
pub fn sections(voice: Voice<'_>, brief: &Briefing) -> (Vec<Section>, Vec<Section>) {
    let as_of = brief.recent.last().map_or_else(|| "0".to_owned(), |last| last.chapter.to_string());
    let words = Words { voice, brief, as_of };
    let lasting = vec![words.book(), words.style(), words.lessons()];
    let own = vec![
        words.task(),
        words.outline(),
        words.withheld(),
        words.previous(),
        words.ending(),
        words.cast(),
        words.viewpoint(),
        words.debts(),
        words.plan(),
        words.settings(),
        words.cards(),
        words.summaries(),
        words.recalled(),
        words.overused(),
    ];
    (lasting, own)
}

struct Words<'w> {
    voice: Voice<'w>,
    brief: &'w Briefing,
    /// The previous chapter, as an argument.
    as_of: String,
}

impl Words<'_> {
    fn book(&self) -> Section {
        let (voice, meta) = (self.voice, &self.brief.meta);
        let genres: Vec<_> = meta.genre.iter().chain(&meta.genre_tags).collect();
        let line = joined([
            Some(voice.spell(&meta.title)),
            (!genres.is_empty()).then(|| voice.spell(genres)),
            meta.logline.as_ref().map(|logline| voice.spell(logline)),
        ]);
        self.list("book", msg!("brief-book"), (0, 30), "webnovel_status".to_owned(), [line])
    }

    fn style(&self) -> Section {
        let guides = &self.brief.style.guides;
        let name = guides.first().map(|(name, _)| self.voice.spell(name)).unwrap_or_default();
        let text = guides.iter().map(|(_, text)| self.voice.cover(text)).collect::<Vec<_>>();
        let fetch = format!("webnovel_query kind=setting name={name}");
        self.text("style", msg!("brief-style"), (0, 50), fetch, &text.join("\n"))
    }

    fn lessons(&self) -> Section {
        let banned = labelled(
            self.voice,
            msg!("label-banned"),
            self.brief.meta.options.banned_words.clone(),
        );
        let lessons = self.brief.style.lessons.iter().filter_map(|lesson| {
            // An untitled lesson goes by its first words.
            match lesson.content.starts_with(lesson.title.trim_end_matches('…')) {
                true => Some(self.voice.spell(&lesson.content)),
                false => labelled(self.voice, &lesson.title, &lesson.content),
            }
        });
        let fetch = "webnovel_memory action=recall".to_owned();
        self.list("lessons", msg!("brief-lessons"), (0, 50), fetch, lessons.chain(banned))
    }

    fn task(&self) -> Section {
        let brief = self.brief;
        let length = lines::length(brief.length, brief.meta.language);
        let task = msg!("brief-task", length = length, receipt = &brief.receipt);
        let heading = msg!("brief-chapter", chapter = &brief.chapter);
        let lines = self.said(brief.blockers.iter().chain([&task]));
        self.list("task", heading, (10, 100), "webnovel_status".to_owned(), lines)
    }

    fn outline(&self) -> Section {
        let chapter = &self.brief.chapter;
        let fetch = format!("webnovel_outline action=read scope=chapter chapter={chapter}");
        let outline = self.brief.outline.as_deref().unwrap_or_default();
        self.text("outline", msg!("brief-outline"), (30, 100), fetch, outline)
    }

    fn withheld(&self) -> Section {
        let knowledge = &self.brief.knowledge;
        let forbidden = self.brief.forbidden.iter().filter(|entry| !entry.contains(Veil::MARK));
        let forbidden =
            labelled(self.voice, msg!("label-forbidden"), forbidden.collect::<Vec<_>>());
        let later = (knowledge.withheld.iter())
            .map(|(fact, number)| msg!("brief-withheld", fact = fact, number = *number));
        let now = knowledge.to_reveal.iter().map(|fact| msg!("brief-to-reveal", fact = fact));
        let lines = now.chain(later).map(|message| self.voice.say(&message));
        let lines = forbidden.into_iter().chain(lines);
        self.list("withheld", msg!("brief-reveals"), (4, 10), self.query("knowledge"), lines)
    }

    fn previous(&self) -> Section {
        let voice = self.voice;
        let lines = self.brief.recent.last().into_iter().flat_map(|chapter| {
            let summary = (chapter.summary.as_ref())
                .map_or_else(|| voice.say(&msg!("brief-no-summary")), |text| voice.spell(text));
            let day = self.brief.story_day.map(|day| voice.say(&msg!("story-day", day = day)));
            [
                joined(lines::chapter_close(voice, chapter).into_iter().chain([day])),
                joined([Some(lines::chapter_heading(voice, chapter)), Some(summary)]),
            ]
        });
        let fetch = format!("webnovel_query kind=chapter chapter={}", self.as_of);
        self.list("previous", msg!("brief-previous"), (4, 8), fetch, lines)
    }

    fn ending(&self) -> Section {
        let fetch = format!(
            "webnovel_outline action=read scope=text committed=true chapter={}",
            self.as_of
        );
        let section =
            self.text("ending", msg!("brief-ending"), (18, 25), fetch, &self.brief.ending);
        Section { keep_end: true, ..section }
    }

    fn cast(&self) -> Section {
        let (voice, stage) = (self.voice, &self.brief.stage);
        let cards = stage.cast.iter().map(|card| {
            let speech = card.details.get(VOICE).map(ToString::to_string).unwrap_or_default();
            let speech = labelled(voice, Argument::Word(VOICE.to_owned()), speech);
            joined([Some(lines::character_state(voice, card)), speech])
        });
        let absent =
            stage.absent.iter().map(|(name, how)| msg!("with-aside", name = name, aside = *how));
        let lines = cards.chain(labelled(voice, msg!("label-absent"), absent.collect::<Vec<_>>()));
        let section =
            self.list("cast", msg!("brief-cast"), (14, 22), self.query("character"), lines);
        Section { is_cut: stage.is_cut, ..section }
    }

    fn viewpoint(&self) -> Section {
        let (voice, knowledge) = (self.voice, &self.brief.knowledge);
        let card = self.brief.stage.cast.first();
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
            labelled(voice, msg!("label-must-not-know"), facts(&knowledge.unknown)),
            labelled(voice, List::Mistaken, mistaken.collect::<Vec<_>>()),
            labelled(voice, msg!("label-knows"), facts(&knowledge.known)),
        ];
        let fetch = self.query(&format!("knowledge name={}", voice.spell(name)));
        let heading = msg!("brief-viewpoint", name = name);
        self.list("viewpoint", heading, (4, 10), fetch, lines.into_iter().flatten())
    }

    fn debts(&self) -> Section {
        let (voice, debts) = (self.voice, &self.brief.debts);
        let fetch = self.query("foreshadowing status=open");
        let line = |Due { debt, passage }: &Due| {
            let mut debt = debt.clone();
            debt.evidence = debt.evidence.filter(|_| passage.is_none());
            let passage =
                passage.as_ref().and_then(|text| labelled(voice, msg!("label-quote"), text));
            joined([Some(lines::debt(voice, &debt)), passage])
        };
        let coming = labelled(voice, msg!("label-not-yet-due"), debts.coming.clone());
        let others = (debts.others_open > 0).then(|| {
            voice.say(&msg!("brief-other-debts", count = debts.others_open, call = &fetch))
        });
        let lines = debts.listed.iter().map(line).chain(coming).chain(others);
        let section = self.list("debts", msg!("brief-debts"), (16, 20), fetch.clone(), lines);
        Section { is_cut: debts.is_cut, ..section }
    }

    fn plan(&self) -> Section {
        let lines = self.said(&self.brief.plan);
        self.list("plan", msg!("brief-plan"), (0, 6), "webnovel_status".to_owned(), lines)
    }

    fn settings(&self) -> Section {
        let (voice, lore) = (self.voice, &self.brief.lore);
        let world = [
            labelled(voice, msg!("label-power-system"), lore.power_system.join(" < ")),
            labelled(voice, WorldList::Rules, lore.rules.clone()),
        ];
        let terms = lore.terms.iter().map(|term| lines::term(voice, term));
        let lines = (world.into_iter().flatten().chain(self.said(&lore.holders)).chain(terms))
            .chain(self.extracts(&lore.sections));
        let fetch = "webnovel_query kind=setting".to_owned();
        let section = self.list("settings", msg!("brief-settings"), (0, 14), fetch, lines);
        Section { is_cut: lore.is_cut, ..section }
    }

    fn cards(&self) -> Section {
        let lines = self.brief.stage.cast.iter().enumerate().filter_map(|(place, card)| {
            let mut rest = card.clone();
            rest.details.remove(VOICE);
            // The viewpoint's are with what they know.
            rest.mistaken.retain(|_| place > 0);
            let details = lines::character_details(self.voice, &rest);
            let name = self.voice.spell(&card.name);
            (!details.is_empty()).then(|| format!("**{name}** · {}", details.join(" · ")))
        });
        self.list("cards", msg!("brief-cards"), (0, 10), self.query("character name=…"), lines)
    }

    fn summaries(&self) -> Section {
        let voice = self.voice;
        let chapters = self.brief.recent.iter().rev().skip(1).take(5).filter_map(|chapter| {
            let summary = voice.spell(chapter.summary.as_ref()?);
            Some(joined([Some(lines::chapter_heading(voice, chapter)), Some(summary)]))
        });
        let lines = chapters.chain(self.extracts(&self.brief.summaries));
        let fetch = format!("{}; webnovel_outline action=list", self.query("chapter"));
        self.list("summaries", msg!("brief-summaries"), (0, 12), fetch, lines)
    }

    fn recalled(&self) -> Section {
        let (fetch, lines) = (self.query("search query=…"), self.extracts(&self.brief.recalled));
        self.list("recalled", msg!("brief-recalled"), (0, 10), fetch, lines)
    }

    fn overused(&self) -> Section {
        let phrases = self.brief.style.overused.iter();
        let phrases = phrases.map(|(phrase, uses)| format!("{phrase} ×{uses}")).collect::<Vec<_>>();
        let fetch = format!("webnovel_review chapter={}", self.as_of);
        self.list("overused", msg!("brief-overused"), (0, 3), fetch, [self.voice.spell(phrases)])
    }

    fn query(&self, kind: &str) -> String {
        format!("webnovel_query kind={kind} asOf={}", self.as_of)
    }

    fn said<'m>(
        &self,
        messages: impl IntoIterator<Item = &'m Message>,
    ) -> impl Iterator<Item = String> {
        messages.into_iter().map(|message| self.voice.say(message))
    }

    fn extracts(&self, extracts: &[Extract]) -> impl Iterator<Item = String> {
        extracts.iter().filter_map(|own| labelled(self.voice, own.label.clone(), &own.text))
    }

    /// The two figures are the section's `share` and its `usual` percentage.
    fn list(
        &self,
        id: &'static str,
        heading: Message,
        (share, usual): (usize, usize),
        fetch: String,
        lines: impl IntoIterator<Item = String>,
    ) -> Section {
        let lines = lines.into_iter().filter(|line| !line.is_empty());
        let pieces = lines.map(|line| format!("- {line}\n")).collect();
        let heading = format!("## {}", self.voice.say(&heading));
        Section { id, heading, pieces, keep_end: false, share, usual, is_cut: false, fetch }
    }

    /// `text` must be covered already.
    fn text(
        &self,
        id: &'static str,
        heading: Message,
        percentages: (usize, usize),
        fetch: String,
        text: &str,
    ) -> Section {
        let pieces = sentences(text).map(str::to_owned).collect();
        Section { pieces, ..self.list(id, heading, percentages, fetch, []) }
    }
}
