//! The calls that the editor's script makes. A refusal that it cannot act on is an ordinary error page.

use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::creating::title;
use super::editor::target;
use super::profile::summary;
use crate::features::commit::Committed;
use crate::features::documents::Target;
use crate::features::editor::{self, Checked, Conflict, Person, Saved, Version};
use crate::library::{Code, Error, Result, Role};
use crate::msg;
use crate::prose::{Length, Span};
use crate::story::{ChapterName, FactId, Severity};
use crate::text::Message;
use crate::web::context::{Outcome, PageContext, needed};
use crate::web::findings::{self, Setting, finding};
use crate::web::links::name_of;
use crate::web::params::unreadable;
use crate::web::redact::redact_page;
use crate::web::widgets::{chapter_name, notices, problem, short_quote};

const MAX_SHOWN: usize = 30;
const MAX_STATED: usize = 8;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    /// Gives the findings, and says whether the text has changed elsewhere. It stores nothing.
    Check,
    Save,
    Commit,
    /// Commits without the review that a gated book asks for.
    Force,
    Discard,
    /// Says whether the book has the text that a closed tab left in the browser.
    Compare,
    Person,
}

#[derive(Deserialize)]
struct Call {
    action: Action,
    /// As JSON.
    version: String,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Reply {
    /// Its chapter may have been renumbered.
    doc: String,
    /// What the editor's text is made from, if the call changed that.
    version: Option<Version>,
    /// The text and title that are to replace the editor's.
    stored: Option<(String, String)>,
    conflict: Option<Conflict>,
    is_stored: bool,
    checked: Option<Marked>,
    /// HTML.
    outcome: String,
    /// HTML.
    notices: String,
}

#[derive(Default, Serialize)]
struct Marked {
    words: u32,
    /// How many errors and warnings there are.
    count: usize,
    /// HTML.
    findings: String,
    marks: Vec<Mark>,
}

/// Its ends count UTF-16 units, as a browser does.
#[derive(Serialize)]
struct Mark {
    start: usize,
    end: usize,
    /// A severity, or `name`.
    kind: &'static str,
    finding: Option<String>,
}

pub fn answer(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let (Call { action, version }, (target, _)) = (cx.fields.parse()?, target(cx)?);
    let base: Version = serde_json::from_str(&version).map_err(unreadable)?;
    let text = cx.fields.get("text").unwrap_or_default().to_owned();
    let target = cx.read(|book| {
        book.require(Role::Writer)?;
        editor::follow(book, &target, base.chapter)
    })?;
    let chapter = match &target {
        Target::Text(name) => Ok(name),
        _ => Err(unreadable("doc")),
    };
    let mut reply = match action {
        Action::Check => check(cx, &target, &base, &text)?,
        Action::Save => save(cx, &target, &base, &text)?,
        Action::Commit | Action::Force => commit(cx, chapter?, &base, action == Action::Force)?,
        Action::Discard => {
            let chapter = chapter?;
            cx.write(|book| editor::discard(book, chapter, &base))?;
            reopened(cx, &target)?
        }
        Action::Compare => {
            let title = changed_title(cx)?;
            let is_stored =
                cx.read(|book| editor::is_stored(book, &target, &base, &text, title.as_deref()))?;
            Reply { is_stored, ..Reply::default() }
        }
        Action::Person => {
            let (name, cast, chapter) =
                (needed(&cx.params.name, "name")?.to_owned(), &cx.recent.cast, chapter?);
            let person = cx.read(|book| editor::person(book, cast, chapter, &name))?;
            Reply { outcome: fragment(cx, &who(cx, &name, person.as_ref())), ..Reply::default() }
        }
    };
    reply.doc = name_of(&target);
    let all = [cx.deferred_notices(), cx.notices(&cx.call)].concat();
    reply.notices = notices(cx, &all).into_string();
    cx.call.notices.clear();
    Ok(Outcome::Json(serde_json::to_string(&reply).map_err(unreadable)?))
}

fn fragment(cx: &PageContext<'_>, markup: &Markup) -> String {
    redact_page(markup, &cx.call.redactor).into_string()
}

fn check(cx: &mut PageContext<'_>, target: &Target, base: &Version, text: &str) -> Result<Reply> {
    let cast = &cx.recent.cast;
    let (conflict, checked) = cx.read(|book| {
        let checked = match target {
            Target::Text(name) => editor::check(book, cast, name, text)?,
            _ => Checked::default(),
        };
        Ok((editor::verify(book, target, base, text)?, checked))
    })?;
    let Checked { findings, names } = &checked;
    let list = html! {
        @for (found, _) in findings { (finding(cx, found, Setting::Editor)) }
        @if findings.is_empty() { p .muted { (cx.say(msg!("web-no-findings"))) } }
    };
    let units = Utf16::of(text);
    let mark = |span: &Span, kind, finding| Mark {
        start: units.before(span.start),
        end: units.before(span.end),
        kind,
        finding,
    };
    let of_findings = findings.iter().flat_map(|(found, places)| {
        places.iter().map(|span| mark(span, found.severity.as_str(), Some(found.id.clone())))
    });
    let marked = Marked {
        words: Length::of(text, cx.book_language()).words,
        count: findings.iter().filter(|(found, _)| found.severity != Severity::Info).count(),
        findings: fragment(cx, &list),
        marks: of_findings.chain(names.iter().map(|span| mark(span, "name", None))).collect(),
    };
    Ok(Reply { conflict, checked: Some(marked), ..Reply::default() })
}

/// Where each character ends, in bytes and in UTF-16 units.
struct Utf16(Vec<(usize, usize)>);

impl Utf16 {
    fn of(text: &str) -> Self {
        let ends = text.chars().scan((0, 0), |(bytes, units), c| {
            (*bytes, *units) = (*bytes + c.len_utf8(), *units + c.len_utf16());
            Some((*bytes, *units))
        });
        Self(ends.collect())
    }

    fn before(&self, offset: usize) -> usize {
        let count = self.0.partition_point(|(end, _)| *end <= offset);
        count.checked_sub(1).map_or(0, |last| self.0[last].1)
    }
}

/// The script sends the title only if the author changed it. An empty one clears the old.
fn changed_title(cx: &PageContext<'_>) -> Result<Option<String>> {
    cx.fields.get("title").map(|_| Ok(title(cx)?.unwrap_or_default())).transpose()
}

fn save(cx: &mut PageContext<'_>, target: &Target, base: &Version, text: &str) -> Result<Reply> {
    let title = changed_title(cx)?;
    Ok(match cx.write(|book| editor::save(book, target, base, text, title.as_deref()))? {
        Saved::As(version) => Reply { version: Some(version), ..Reply::default() },
        Saved::Not(conflict) => Reply { conflict: Some(conflict), ..Reply::default() },
    })
}

fn reopened(cx: &mut PageContext<'_>, target: &Target) -> Result<Reply> {
    let opened = cx.read(|book| editor::open(book, target))?.ok_or_else(editor::secret_error)?;
    let stored = Some((opened.text, cx.say_optional(&opened.title)));
    Ok(Reply { stored, version: Some(opened.version), ..Reply::default() })
}

fn commit(
    cx: &mut PageContext<'_>,
    name: &ChapterName,
    base: &Version,
    force: bool,
) -> Result<Reply> {
    let notices = cx.call.notices.len();
    let facts = cx.read(|book| editor::unsupported_facts(book, name))?;
    // They describe a commit that has not happened yet.
    cx.call.notices.truncate(notices);
    let question = ask_about(cx, &facts);
    if facts.iter().any(|(id, _)| still_holds(cx, *id).is_none()) {
        return Ok(Reply { outcome: fragment(cx, &question), ..Reply::default() });
    }
    let ids = facts.iter().map(|(id, _)| *id);
    let keep = Vec::from_iter(ids.filter(|id| still_holds(cx, *id) == Some(true)));
    match cx.write(|book| editor::commit(book, name, base, &keep, force)) {
        Ok(committed) => {
            let outcome = fragment(cx, &accepted(cx, &committed));
            Ok(Reply { outcome, ..reopened(cx, &Target::Text(name.clone()))? })
        }
        Err(error) if matches!(error.code, Code::Gate | Code::Workflow) => {
            let outcome = fragment(cx, &html! { (refused(cx, &error)) (question) });
            Ok(Reply { outcome, ..Reply::default() })
        }
        Err(error) => Err(error),
    }
}

fn fact_field(id: FactId) -> String {
    format!("fact.{}", id.0)
}

/// `None` until the author has been asked.
fn still_holds(cx: &PageContext<'_>, id: FactId) -> Option<bool> {
    cx.fields.get(&fact_field(id))?.parse().ok()
}

fn ask_about(cx: &PageContext<'_>, facts: &[(FactId, Message)]) -> Markup {
    html! {
        @if !facts.is_empty() {
            fieldset .card data-facts {
                legend { (cx.say(msg!("web-facts-still-hold"))) }
                p { (cx.say(msg!("web-facts-still-hold-help"))) }
                @for (id, fact) in facts {
                    label .inline {
                        input type="checkbox" name=(fact_field(*id)) checked[still_holds(cx, *id) != Some(false)];
                        (cx.say(fact.clone()))
                    }
                }
                p { button .primary type="button" data-commit { (cx.say(msg!("web-commit-with-facts"))) } }
            }
        }
    }
}

fn accepted(cx: &PageContext<'_>, committed: &Committed) -> Markup {
    let Committed { chapter, revision, words, changed, impact, .. } = committed;
    let headline = match changed {
        true => msg!("web-committed", revision = *revision, length = cx.length(*words)),
        false => msg!("web-committed-already"),
    };
    let next = chapter.number().map(|number| ChapterName::Number(number + 1));
    html! {
        div .notice.good {
            p { (cx.say(headline)) }
            p .row {
                a .button href=(cx.link("/post").with("chapter", chapter)) { (cx.say(msg!("web-copy-to-publish"))) }
                @if let Some(next) = next {
                    a .button href=(cx.link_to_editor(&Target::Text(next.clone()))) { (chapter_name(cx, &next)) " →" }
                }
            }
        }
        (findings::impact(cx, impact, msg!("web-now-contradicts"), Setting::List))
    }
}

fn refused(cx: &PageContext<'_>, error: &Error) -> Markup {
    html! {
        (problem(cx, error))
        @for found in error.findings.iter().filter(|found| found.blocks()).take(MAX_SHOWN) {
            (finding(cx, found, Setting::Editor))
        }
        @if error.code == Code::Workflow && cx.may(Role::Owner) {
            p { button type="button" data-force { (cx.say(msg!("web-commit-anyway"))) } }
        }
    }
}

fn who(cx: &PageContext<'_>, name: &str, person: Option<&Person>) -> Markup {
    let Some(Person { profile, last_seen }) = person else {
        return html! { h2 { (cx.say(name)) } p { (cx.say(msg!("web-nobody-yet"))) } };
    };
    let name = &profile.person.name;
    html! {
        h2 { a href=(cx.link_to_character(name)) { (cx.say(name)) } }
        @if let Some((chapter, sentence)) = last_seen {
            @let sentence = sentence.as_deref().unwrap_or_default();
            p {
                a href=(cx.link_to_passage(chapter, sentence)) { (cx.say(msg!("web-last-seen", chapter = chapter))) }
                @if !sentence.is_empty() { span .quote { (short_quote(cx, sentence)) } }
            }
        } @else {
            p { (cx.say(msg!("web-first-seen-here"))) }
        }
        (summary(cx, &profile.person))
        ul .facts.small {
            @for stated in profile.stated.iter().take(MAX_STATED) {
                li {
                    (cx.say(stated.figure())) " "
                    a .ref href=(cx.link_to_passage(&stated.chapter, &stated.text)) { (chapter_name(cx, &stated.chapter)) }
                }
            }
        }
    }
}
