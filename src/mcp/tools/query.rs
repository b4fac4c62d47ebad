use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Tool;
use crate::features::documents::Target;
use crate::features::query::lines::{self, joined, labelled};
use crate::features::query::{
    self, CastView, DebtView, EventView, HabitCache, Row, SecretView, Snapshot, StatementView,
    TermView,
};
use crate::features::recap::Purpose;
use crate::features::search::Search;
use crate::features::{contradictions, documents};
use crate::i18n;
use crate::i18n::Localizer;
use crate::library::{Code, Error, Result};
use crate::mcp::call::{Call, needed, ranges};
use crate::mcp::reply::Reply;
use crate::mcp::{habits, recap, search};
use crate::msg;
use crate::story::{ChapterName, ChapterRange, DebtStatus, SourceKind, WorldList};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Query {
    #[serde(skip_serializing)]
    kind: Kind,
    /// Leave out to list all. For history: a person or a figure
    name: Option<String>,
    /// For foreshadowing: open, overdue, planted, building, paid or dropped
    #[schemars(extend("x-joined" = true))]
    status: Option<DebtFilter>,
    /// For knowledge: words of the secret
    fact: Option<String>,
    /// For chapter: lists its facts with their ids
    chapter: Option<ChapterName>,
    /// For search, memory, history. Words; "a phrase" in quotes must occur exactly
    #[schemars(length(max = 1000))]
    query: Option<String>,
    /// For search: prose, outline, setting, summary, card or memory; join several with +
    #[schemars(extend("x-joined" = true))]
    source: Option<Vec<SourceKind>>,
    /// For search, timeline, chapter, contradiction: 1-14,247
    #[schemars(extend("x-join" = ","))]
    range: Option<String>,
    /// Only the chapters this character was in, or the secrets they know
    pov: Option<String>,
    #[schemars(range(min = 1))]
    limit: Option<u32>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Character,
    Cast,
    History,
    Deadline,
    Contradiction,
    Foreshadowing,
    Knowledge,
    Timeline,
    Term,
    World,
    Quantity,
    Setting,
    Chapter,
    Habits,
    Memory,
    Search,
    Recap,
    Blurb,
    Resume,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum DebtFilter {
    Open,
    Overdue,
    Planted,
    Building,
    Paid,
    Dropped,
    All,
}

impl DebtFilter {
    fn includes(self, debt: &DebtView) -> bool {
        match self {
            Self::Open => matches!(debt.status, DebtStatus::Planted | DebtStatus::Building),
            Self::Overdue => debt.overdue,
            Self::Planted => debt.status == DebtStatus::Planted,
            Self::Building => debt.status == DebtStatus::Building,
            Self::Paid => debt.status == DebtStatus::Paid,
            Self::Dropped => debt.status == DebtStatus::Dropped,
            Self::All => true,
        }
    }
}

impl Tool for Query {
    const NAME: &str = "query";
    const DESCRIPTION: &str = "Look up what the book has established, now or as of any chapter. \
        kind=search finds passages in prose, outlines, settings and cards. cast, history and deadline need nothing declared. habits: machine-prose trend. \
        recap, blurb, resume (where was I): material without spoilers.";
    const READ_ONLY: bool = true;
    const COMMON: &[&str] = &["asOf", "spoilers", "maxChars", "cursor"];

    fn run(mut self, call: &mut Call<'_>) -> Result<Reply> {
        self.check_limits(call)?;
        let takes_name = !matches!(
            self.kind,
            Kind::Timeline
                | Kind::World
                | Kind::Chapter
                | Kind::Cast
                | Kind::Deadline
                | Kind::Habits
                | Kind::Contradiction
                | Kind::Recap
                | Kind::Blurb
                | Kind::Resume
        );
        let name = self.name.take_if(|_| takes_name);
        let reply = match (self.kind, name.as_deref()) {
            (Kind::Character, Some(name)) => character(call, name),
            (Kind::Character, None) => self.list(
                call,
                |snapshot| snapshot.characters(),
                |card, localizer| lines::character_state(localizer, card),
            ),
            (Kind::Cast, _) => self.list(call, |snapshot| snapshot.cast(), CastView::line),
            (Kind::History, name) => {
                let mut about = self.query.take();
                let name =
                    name.map_or_else(|| needed(&mut about, "name"), |name| Ok(name.to_owned()))?;
                self.list_by_chapter(
                    call,
                    |snapshot| snapshot.history(&name, about.as_deref()),
                    |view| &view.chapter,
                    StatementView::line,
                )
            }
            (Kind::Contradiction, _) => self.contradictions(call),
            (Kind::Deadline, _) => deadlines(call),
            (Kind::Foreshadowing, name) => {
                let filter = self.status.take().unwrap_or(DebtFilter::All);
                let debts = |snapshot: &Snapshot| {
                    let mut debts = snapshot.debts(name)?;
                    debts.retain(|debt| filter.includes(debt));
                    Ok(debts)
                };
                self.list(call, debts, DebtView::line)
            }
            (Kind::Knowledge, name) => {
                let words = self.fact.take().or_else(|| self.query.take());
                let pov = self.pov.take();
                let knowers: Vec<_> = name.into_iter().chain(pov.as_deref()).collect();
                self.list(
                    call,
                    |snapshot| snapshot.secrets_known_to(&knowers, words.as_deref()),
                    SecretView::line,
                )
            }
            (Kind::Timeline, _) => self.list_by_chapter(
                call,
                |snapshot| snapshot.timeline(),
                |event| &event.chapter,
                EventView::line,
            ),
            (Kind::Term, name) => self.list(call, |snapshot| snapshot.terms(name), TermView::line),
            (Kind::Quantity, name) => self.list(
                call,
                |snapshot| snapshot.quantities(name),
                |view, localizer| view.line(localizer),
            ),
            (Kind::World, _) => world(call),
            (Kind::Setting, Some(name)) => {
                super::outline::read(call, &Target::Setting(name.to_owned()))
            }
            (Kind::Setting, None) => setting_names(call),
            (Kind::Chapter, _) => match self.chapter.take() {
                Some(name) => chapter(call, &name),
                None => self.list_by_chapter(
                    call,
                    |snapshot| snapshot.chapters(u32::MAX),
                    |view| &view.chapter,
                    |view, localizer| lines::chapter_summary(localizer, view),
                ),
            },
            (Kind::Habits, _) => {
                let ranges = self.ranges()?;
                let trend = read_as_of(call, |snapshot| {
                    snapshot.habit_trend(ranges.as_deref(), &HabitCache::default())
                })?;
                Ok(habits::reply(call.localizer(), &trend))
            }
            (Kind::Search, name) => self.search(call, name),
            (Kind::Recap, _) => recap::reply(call, Purpose::Recap),
            (Kind::Blurb, _) => recap::reply(call, Purpose::Blurb),
            (Kind::Resume, _) => recap::reply(call, Purpose::Resume),
            (Kind::Memory, name) => {
                let query = self.query.take();
                super::memory::recall(call, query.as_deref().or(name), self.limit.take())
            }
        }?;
        call.ignore(&self);
        Ok(reply)
    }
}

impl Query {
    /// `chapter`, `range` and `pov` keep spoilers from the caller, so they are never just ignored.
    fn check_limits(&mut self, call: &mut Call<'_>) -> Result<()> {
        let is_by_chapter = match self.kind {
            Kind::Search | Kind::Timeline | Kind::History => true,
            Kind::Chapter => self.chapter.is_none(),
            _ => false,
        };
        let takes_range = is_by_chapter || matches!(self.kind, Kind::Contradiction | Kind::Habits);
        if let Some(chapter) = self.chapter.take_if(|_| !matches!(self.kind, Kind::Chapter)) {
            let is_range = takes_range && self.range.is_none() && chapter.number().is_some();
            let to = if is_range { "range" } else { "asOf" };
            if is_range {
                self.range = Some(chapter.to_string());
            } else if *call.common.as_of.get_or_insert(chapter.clone()) != chapter {
                return Err(Error::arguments(vec![msg!("arg-twice", path = to)]));
            }
            call.context.notices.push(msg!("arg-moved", path = "chapter", to = to));
        }
        let takes_pov = is_by_chapter || matches!(self.kind, Kind::Knowledge);
        let problems = [
            (self.pov.is_some() && !takes_pov).then(|| msg!("pov-has-no-meaning")),
            (self.range.is_some() && !takes_range).then(|| msg!("range-has-no-meaning")),
        ];
        match Vec::from_iter(problems.into_iter().flatten()) {
            problems if problems.is_empty() => Ok(()),
            problems => Err(Error::arguments(problems)),
        }
    }

    fn ranges(&mut self) -> Result<Option<Vec<ChapterRange>>> {
        self.range.take().map(|text| ranges(&text, "range")).transpose()
    }

    /// Lists what belongs to the chapters that `range` and `pov` allow.
    fn list_by_chapter<T: Serialize>(
        &mut self,
        call: &mut Call<'_>,
        read: impl Fn(&Snapshot) -> Result<Vec<T>>,
        chapter: fn(&T) -> &ChapterName,
        line: fn(&T, Localizer<'_>) -> String,
    ) -> Result<Reply> {
        let ranges = self.ranges()?;
        let pov = self.pov.take();
        let allowed = |snapshot: &Snapshot| {
            snapshot.narrow(read(snapshot)?, chapter, ranges.as_deref(), pov.as_deref())
        };
        self.list(call, allowed, line)
    }

    fn contradictions(&mut self, call: &mut Call<'_>) -> Result<Reply> {
        let ranges = self.ranges()?.unwrap_or(vec![ChapterRange::ALL]);
        let entries = read_as_of(call, |snapshot| {
            contradictions::report(snapshot.book, &ranges, snapshot.at)
        })?;
        let (book, localizer) = (call.book_name(), call.localizer());
        let limit = self.limit.take().map_or(usize::MAX, |limit| limit as usize);
        Ok(Reply::new(json!({ "total": entries.len() }))
            .line(call.explain(match entries.len() {
                0 => msg!("contradictions-none", book = book),
                count => msg!("contradictions-open", book = book, count = count),
            }))
            .rows("items", entries.iter().take(limit).map(|entry| entry.row(localizer))))
    }

    fn search(&mut self, call: &mut Call<'_>, name: Option<&str>) -> Result<Reply> {
        let mut query = self.query.take().or(name.map(str::to_owned));
        let search = Search {
            query: needed(&mut query, "query")?,
            sources: self.source.take().unwrap_or_default(),
            ranges: self.ranges()?,
            as_of: call.common.as_of.take(),
            pov: self.pov.take(),
            limit: self.limit.take().unwrap_or(search::USUAL_HITS) as usize,
        };
        search::reply(call, search)
    }

    fn list<T: Serialize>(
        &mut self,
        call: &mut Call<'_>,
        read: impl Fn(&Snapshot) -> Result<Vec<T>>,
        line: fn(&T, Localizer<'_>) -> String,
    ) -> Result<Reply> {
        let items = read_as_of(call, read)?;
        let localizer = call.localizer();
        let limit = self.limit.take().map_or(usize::MAX, |limit| limit as usize);
        let rows = items.iter().take(limit).map(|item| Row::new(line(item, localizer), item));
        Ok(Reply::new(json!({ "total": items.len() }))
            .line(localizer.say(&msg!("found", count = items.len())))
            .rows("items", rows))
    }
}

/// Runs a read as of the chapter that the call names.
pub fn read_as_of<T>(call: &mut Call<'_>, read: impl Fn(&Snapshot) -> Result<T>) -> Result<T> {
    let as_of = call.common.as_of.take();
    call.read(|book| read(&query::snapshot(book, as_of.as_ref())?))
}

fn setting_names(call: &mut Call<'_>) -> Result<Reply> {
    let as_of = call.common.as_of.take();
    let names = call.read(|book| {
        query::snapshot(book, as_of.as_ref())?;
        documents::setting_names(book)
    })?;
    let localizer = call.localizer();
    let rows = names.iter().map(|name| Row::new(localizer.spell(name), &json!({ "name": name })));
    Ok(Reply::default()
        .line(localizer.say(&msg!("found", count = names.len())))
        .rows("items", rows))
}

/// The card, if there is one, and what the prose adds to it.
fn character(call: &mut Call<'_>, name: &str) -> Result<Reply> {
    let (card, read) =
        read_as_of(call, |snapshot| match (snapshot.character(name), snapshot.in_prose(name)?) {
            (Err(error), read) if error.code != Code::NotFound || read.is_none() => Err(error),
            (card, read) => Ok((card.ok(), read)),
        })?;
    let (localizer, (person, stated)) = (call.localizer(), read.unzip());
    let stated = stated.unwrap_or_default();
    let mut details =
        card.iter().flat_map(|card| lines::character_details(localizer, card)).collect::<Vec<_>>();
    details.extend(stated.iter().map(|statement| statement.line(localizer)));
    let (character, heading) = match (&card, &person) {
        (Some(card), _) => (json!(card), Some(lines::character_state(localizer, card))),
        (None, person) => (json!(person), person.as_ref().map(|person| person.line(localizer))),
    };
    let reply =
        Reply::new(json!({ "character": character, "onFile": card.is_some(), "stated": stated }));
    let reply = reply
        .lines(heading)
        .lines(card.is_none().then(|| localizer.say(&msg!("known-from-prose", name = name))));
    Ok(reply.markdown_text(
        details.iter().map(|line| format!("- {line}")).collect::<Vec<_>>().join("\n"),
    ))
}

fn deadlines(call: &mut Call<'_>) -> Result<Reply> {
    let (clock, deadlines) = read_as_of(call, |snapshot| snapshot.deadlines())?;
    let localizer = call.localizer();
    let now =
        clock.iter().map(|time| msg!("with-aside", name = &time.value, aside = &time.chapter));
    let rows = deadlines.iter().map(|deadline| Row::new(deadline.line(localizer), deadline));
    Ok(Reply::new(json!({ "total": deadlines.len(), "clock": clock }))
        .lines(labelled(localizer, msg!("label-story-clock"), now.collect::<Vec<_>>()))
        .line(localizer.say(&msg!("found", count = deadlines.len())))
        .rows("items", rows))
}

fn world(call: &mut Call<'_>) -> Result<Reply> {
    let (world, ladder) =
        read_as_of(call, |snapshot| Ok((snapshot.world()?, snapshot.prose()?.ladder()?)))?;
    let localizer = call.localizer();
    let rules = world.rules.iter().map(|rule| labelled(localizer, WorldList::Rules, rule));
    let lists = [
        labelled(localizer, msg!("label-power-system"), world.power_system.join(" < ")),
        labelled(localizer, msg!("label-realms-in-prose"), ladder.clone())
            .filter(|_| world.power_system.is_empty()),
        labelled(localizer, WorldList::Factions, world.factions.clone()),
        labelled(localizer, WorldList::Locations, world.locations.clone()),
    ];
    let lines: Vec<_> =
        lists.into_iter().chain(rules).flatten().map(|line| format!("- {line}")).collect();
    let reply = Reply::new(json!({ "world": world, "statedRealms": ladder }))
        .lines(lines.is_empty().then(|| localizer.say(&msg!("found", count = 0_u32))));
    Ok(reply.markdown_text(lines.join("\n")))
}

fn chapter(call: &mut Call<'_>, name: &ChapterName) -> Result<Reply> {
    let as_of = call.common.as_of.take();
    let (chapter, facts, waivers) = call.read(|book| query::chapter(book, name, as_of.as_ref()))?;
    let localizer = call.localizer();
    let length = i18n::length(chapter.words, call.language());
    let heading = msg!(
        "document-read",
        document = lines::chapter_heading(localizer, &chapter),
        revision = chapter.revision,
        length = length
    );
    let about = [
        chapter.locked.then(|| localizer.say(&msg!("label-locked"))),
        labelled(localizer, msg!("label-strands"), chapter.strands.clone()),
        chapter.pov.as_ref().and_then(|pov| labelled(localizer, msg!("label-pov"), pov)),
    ];
    let waived = waivers.iter().map(|waiver| {
        let reason = waiver
            .reason
            .as_ref()
            .map_or_else(|| localizer.say(&msg!("label-forced")), |reason| localizer.spell(reason));
        joined([
            labelled(localizer, msg!("label-waived"), &waiver.id),
            waiver
                .until_chapter
                .map(|number| localizer.say(&msg!("until-chapter", number = number))),
            Some(reason),
        ])
    });
    let rows = facts.iter().map(|fact| {
        let text = localizer.say(&fact.statement);
        let json = json!({ "id": fact.id, "text": text, "evidence": fact.evidence, "reason": fact.reason });
        let evidence = fact.evidence.as_ref().map(|quote| localizer.say(&msg!("quoted", text = quote)));
        let reason = fact.reason.as_ref().map(|reason| localizer.spell(reason));
        Row::new(joined([Some(format!("#{} {text}", fact.id.0)), evidence, reason]), &json)
    });
    let mut fields = json!(chapter);
    fields["waivers"] = json!(waivers);
    Ok(Reply::new(fields)
        .line(localizer.say(&heading))
        .lines(chapter.summary.as_ref().map(|summary| localizer.spell(summary)))
        .lines(
            Some(joined(about.into_iter().chain(lines::chapter_close(localizer, &chapter))))
                .filter(|line| !line.is_empty()),
        )
        .lines(waived)
        .rows("facts", rows))
}
