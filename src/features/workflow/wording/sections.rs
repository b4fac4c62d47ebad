//! A step's material, as sections of the reply.

use super::{Form, imported};
use crate::features::brief::{self, Briefing, ReplyBuilder, Section, list_section, put_rules};
use crate::features::check;
use crate::features::documents::Target;
use crate::features::query::ChapterView;
use crate::features::query::lines::{self, joined, labelled};
use crate::features::workflow::kinds::StepKind;
use crate::features::workflow::material::background::{Attachment, Content};
use crate::features::workflow::{Step, Task};
use crate::i18n::{self, Localizer, call_value};
use crate::msg;
use crate::story::Ruling;
use crate::text::{Argument, Message};

pub const BACKGROUND: &str = "settled";
/// The parts of a brief that say what a chapter's deltas must be measured against.
const LEDGERS: [&str; 6] = ["previous", "cast", "present", "viewpoint", "debts", "world"];
/// For the titles of the background that is not shown, and the note on omissions.
const TITLES_ROOM: usize = 400;

/// The length of the text under work, and of its evidence.
pub fn extra_length(localizer: Localizer<'_>, step: &Step) -> usize {
    let subject = match &step.material.subject {
        Some((_, Attachment { content: Some(Content::Text(text, _)), .. })) => text.chars().count(),
        _ => 0,
    };
    let evidence = step.material.evidence.iter().map(|it| it.markdown(localizer, usize::MAX).0);
    subject
        + imported::allowance(step, localizer.language())
        + evidence.map(|section| section.chars().count()).sum::<usize>()
}

/// Whether the reader has the draft and its brief already.
pub fn is_known(step: &Step, form: Form) -> bool {
    form == Form::Conversation && step.material.is_own_draft
}

/// Puts in `reply` what is taken whole or not at all, and returns the sections that may be cut.
pub fn put_material(
    reply: &mut ReplyBuilder<'_>,
    step: &Step,
    form: Form,
    whole: usize,
    rules: usize,
) -> Vec<Section> {
    let (localizer, material) = (reply.localizer, &step.material);
    let is_known = is_known(step, form);
    // Half of a text cannot be judged, or saved in its place.
    if let Some((target, subject)) = &material.subject {
        let heading = msg!("step-subject", label = subject.label.clone());
        let piece = body(localizer, subject).map(|text| ((), text + "\n"));
        if is_known
            || !reply.put_whole(("subject", false), &heading, piece, reply.left * 9 / 10).is_empty()
        {
            if step.kind == StepKind::Audit {
                reply.put(
                    "unread",
                    false,
                    format!("{}\n\n", localizer.say(&msg!("audit-read-first"))),
                );
            }
            for target in [target].into_iter().chain(&material.also_read) {
                reply.omit("subject", fetch(target));
            }
        }
        if matches!(target, Target::Text(_) | Target::Committed(_)) {
            reply.mark_as_prose("subject");
        }
    }
    let mut sections = Vec::from(step_sections(localizer, step));
    imported::put(reply, step, length(&sections));
    put_evidence(reply, step, &sections, is_known);
    match (&material.briefing, &step.task) {
        (Some(_), Task::Chapter { chapter, .. }) if is_known => {
            reply.omit("brief", format!("webnovel_context chapter={}", call_value(chapter)));
        }
        (Some(brief), _) => sections.extend(from_brief(reply, step, brief, whole, rules)),
        (None, _) => {}
    }
    sections.push(put_background(reply, &material.background, &sections));
    sections
}

/// Where a client shows less than the whole step, the evidence leaves up to a quarter for the rest.
fn put_evidence(reply: &mut ReplyBuilder<'_>, step: &Step, sections: &[Section], is_known: bool) {
    let material = &step.material;
    let (Some(evidence), Some((target, _))) = (&material.evidence, &material.subject) else {
        return;
    };
    let needed =
        if material.briefing.is_some() && !is_known { usize::MAX } else { length(sections) };
    let room = reply.left - needed.saturating_add(TITLES_ROOM).min(reply.left / 4);
    let (section, is_whole) = evidence.markdown(reply.localizer, room);
    reply.put("evidence", false, section);
    if let (Target::Text(chapter) | Target::Committed(chapter), false) = (target, is_whole) {
        let call = format!("webnovel_review chapter={} evidence=true", call_value(chapter));
        reply.omit("evidence", call);
    }
}

fn length(sections: &[Section]) -> usize {
    sections.iter().flat_map(|section| &section.pieces).map(|line| line.chars().count() + 3).sum()
}

/// The part of a chapter's brief that this kind of step needs.
fn from_brief(
    reply: &mut ReplyBuilder<'_>,
    step: &Step,
    brief: &Briefing,
    whole: usize,
    rules: usize,
) -> Vec<Section> {
    if step.kind == StepKind::Commit {
        let (_, mut sections) = brief::sections(reply.localizer, brief);
        sections.retain(|section| LEDGERS.contains(&section.id));
        return sections;
    }
    let mut sections = brief::begin(reply, brief, whole);
    if step.kind == StepKind::Review {
        sections.retain(|section| section.id != "task");
    } else {
        put_rules(reply, &step.guide, brief, rules, whole);
    }
    sections
}

/// Puts what fits whole and leaves room for `sections`. Returns the titles of the rest.
fn put_background(
    reply: &mut ReplyBuilder<'_>,
    items: &[Attachment],
    sections: &[Section],
) -> Section {
    let localizer = reply.localizer;
    let needed = length(sections);
    let has_more = items.len() > 1 || needed > 0;
    let reserved = if has_more { needed.min(reply.left * 3 / 5) + TITLES_ROOM } else { 0 };
    let pieces = items.iter().enumerate().filter_map(|(index, item)| {
        let body = body(localizer, item)?;
        let piece = match item.content {
            Some(Content::Card(_)) => format!("{body}\n\n"),
            _ => format!("### {}\n{}\n\n", localizer.spell(item.label.clone()), demoted(&body)),
        };
        Some((index, piece))
    });
    let room = reply.left.saturating_sub(reserved);
    let cut = reply.put_whole((BACKGROUND, false), &msg!("step-settled"), pieces, room);
    let unshown = items.iter().enumerate();
    let unshown = unshown.filter(|(index, item)| item.content.is_none() || cut.contains(index));
    let titles: Vec<Argument> = unshown.map(|(_, item)| item.label.clone()).collect();
    let titles = [localizer.spell(titles)];
    let fetch = "webnovel_outline action=list".to_owned();
    list_section(localizer, "titles", msg!("step-titles"), (15, 100), fetch, titles)
}

fn body(localizer: Localizer<'_>, item: &Attachment) -> Option<String> {
    Some(match item.content.as_ref()? {
        Content::Text(text, None) => text.clone(),
        Content::Text(text, Some(division)) => {
            let board = division.board.iter().flat_map(|board| lines::board(localizer, board));
            let mut parts = vec![joined(lines::division(localizer, division))];
            parts.extend(board.chain([text.clone()]));
            parts.retain(|part| !part.is_empty());
            parts.join("\n")
        }
        Content::Card(card) => {
            let details = lines::character_details(localizer, card).into_iter().map(Some);
            joined([Some(lines::character_state(localizer, card))].into_iter().chain(details))
        }
    })
}

/// A document's headings go below the reply's own.
fn demoted(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.is_empty());
    let lines = lines
        .map(|line| if line.starts_with('#') { format!("###{line}") } else { line.to_owned() });
    lines.collect::<Vec<_>>().join("\n")
}

fn step_sections(localizer: Localizer<'_>, step: &Step) -> [Section; 5] {
    let material = &step.material;
    let section = |id, heading: Message, share, fetch: &str, lines: Vec<String>| {
        list_section(localizer, id, heading, (share, share * 2), fetch.to_owned(), lines)
    };
    let scale = material.scale.iter();
    let scale = scale.map(|scale| lines::scale_summary(localizer, scale, localizer.language()));
    let remarks = material.remarks.iter().map(|remark| localizer.explain(remark));
    let strands = material.strands.iter().map(|strand| lines::strand(localizer, strand));
    let rulings = material.rulings.iter().map(|ruling| failed_ruling(localizer, ruling));
    let mut chapters: Vec<_> = material.findings.iter().map(|found| &found.chapter).collect();
    chapters.dedup();
    let findings = material.findings.iter().map(|found| {
        let chapters =
            if material.briefing.is_some() { &[] } else { std::slice::from_ref(&found.chapter) };
        check::row(localizer, found, chapters).line
    });
    let review = match (step.kind, chapters.first()) {
        (StepKind::Audit | StepKind::Final, Some(first)) => {
            format!("webnovel_review chapters={first}-{}", chapters.last().unwrap_or(first))
        }
        (StepKind::Approve, Some(first)) => {
            format!("webnovel_review chapter={} plan=true", call_value(first))
        }
        (_, Some(first)) => format!("webnovel_review chapter={}", call_value(first)),
        (_, None) => String::new(),
    };
    let longer = "webnovel_next maxChars=60000";
    let story = material.chapters.iter().map(|view| chapter(localizer, view, step.kind)).collect();
    let debts = material.debts.iter().map(|debt| debt.line(localizer)).collect();
    let remarks = scale.chain(remarks).chain(strands).collect();
    let story = section("story", msg!("step-story"), 30, "webnovel_query kind=chapter", story);
    let open_debts = "webnovel_query kind=foreshadowing status=open";
    [
        section("remarks", msg!("step-remarks"), 10, longer, remarks),
        section("verdict", msg!("step-rulings"), 15, longer, rulings.collect()),
        section("findings", msg!("step-findings"), 12, &review, findings.collect()),
        Section { keep_end: true, ..story },
        section("promises", msg!("brief-debts"), 15, open_debts, debts),
    ]
}

fn failed_ruling(localizer: Localizer<'_>, ruling: &Ruling) -> String {
    joined([
        Some(format!("**{}**", ruling.dimension)),
        ruling.note.as_ref().map(|note| localizer.spell(note)),
        ruling.quote.as_ref().and_then(|quote| labelled(localizer, msg!("label-quote"), quote)),
    ])
}

fn chapter(localizer: Localizer<'_>, chapter: &ChapterView, kind: StepKind) -> String {
    let has_figures = kind == StepKind::Report;
    let [_, hook] = lines::chapter_close(localizer, chapter);
    joined([
        Some(lines::chapter_heading(localizer, chapter)),
        has_figures.then(|| localizer.say(&i18n::length(chapter.words, localizer.language()))),
        hook.filter(|_| has_figures || kind == StepKind::Outlines),
        chapter.summary.as_ref().map(|summary| localizer.spell(summary)),
    ])
}

pub fn fetch(target: &Target) -> String {
    let naming = match target {
        Target::Master => "master".to_owned(),
        Target::Part(number) => format!("part part={number}"),
        Target::PartSummary(number) => format!("part_summary part={number}"),
        Target::Volume(number) => format!("volume volume={number}"),
        Target::VolumeSummary(number) => format!("volume_summary volume={number}"),
        Target::Outline(chapter) => format!("chapter chapter={}", call_value(chapter)),
        Target::Setting(name) => format!("setting name={}", call_value(name)),
        Target::Text(chapter) => format!("text chapter={}", call_value(chapter)),
        Target::Committed(chapter) => {
            format!("text committed=true chapter={}", call_value(chapter))
        }
        Target::Memo(name) => format!("note name={}", call_value(name)),
        Target::Note(_) => "note".to_owned(),
    };
    format!("webnovel_outline action=read scope={naming}")
}
