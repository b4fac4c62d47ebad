//! From the tags of one page to paragraphs.

use std::rc::Rc;

use enumset::EnumSet;

use super::css::{Look, Sheet, Side};
use super::page::{Drawing, Page, Paragraph, is_initial, names_a_break, raised};
use super::roles::{Place, Roles, is_note_mark};
use super::{Pages, TIGHT};
use crate::manuscript::files::stem;
use crate::manuscript::lines::Mark;
use crate::manuscript::omissions::Omissions;
use crate::manuscript::xml::{Attributes, Node, resolve, text_of};
use crate::manuscript::{Result, has_word};
use crate::text::markup::{Emphasis, Run, append, append_ruby, is_scene_break, shown};

const BLOCKS: &str = "p div li tr dt dd pre blockquote section article header footer aside nav \
    figure figcaption caption table ol ul center body";
const VOID: &str = "br hr img image link meta col wbr input";
const UNSHOWN: &str = "script rp template title";
const MAX_DEPTH: usize = 200;
const MAX_SHEETS: usize = 20;

fn level(tag: &str) -> Option<u8> {
    tag.strip_prefix('h')?.parse().ok().filter(|level| (1..=6).contains(level))
}

/// What an element passes on to its children.
#[derive(Clone, Copy, Default)]
struct Inherited {
    emphasis: EnumSet<Emphasis>,
    place: Place,
    is_raised: bool,
    is_preformatted: bool,
    is_unshown: bool,
}

struct Element {
    tag: String,
    inherited: Inherited,
    is_block: bool,
    has_rule_below: bool,
    /// The file and id that it links to, if it may be a footnote reference.
    target: Option<(String, String)>,
}

/// The paragraph that is being read.
#[derive(Default)]
struct Block {
    paragraph: Paragraph,
    /// It is a `p`, which takes room even if it is empty.
    is_paragraph: bool,
    /// A line break in the source, which shows as a space or as nothing.
    has_break: bool,
    picture: Option<Drawing>,
    /// The earlier text of the paragraph, while a link or a ruby is read separately.
    before: Option<Vec<Run>>,
    /// The `rt` of a ruby, while it is read.
    reading: Option<String>,
}

impl Block {
    fn last_char(&self) -> Option<char> {
        let last = self.before.iter().flatten().chain(&self.paragraph.runs).next_back()?;
        last.text.chars().next_back()
    }

    fn add(&mut self, text: &str, emphasis: EnumSet<Emphasis>) {
        for (index, part) in text.split('\n').enumerate() {
            if index > 0 {
                let runs = &mut self.paragraph.runs;
                if let Some(last) = runs.last_mut() {
                    last.text.truncate(last.text.trim_end_matches([' ', '\t']).len());
                }
                runs.pop_if(|run| run.text.is_empty());
                self.has_break = true;
            }
            let part = if self.has_break { part.trim_start_matches([' ', '\t']) } else { part };
            let Some(first) = part.chars().next() else { continue };
            let last = self.last_char().filter(|last| !last.is_whitespace());
            let is_spaced = last.is_some_and(|last| last < '\u{2e80}' && first < '\u{2e80}');
            let space = if std::mem::take(&mut self.has_break) && is_spaced { " " } else { "" };
            append(&mut self.paragraph.runs, Run::new([space, part].concat(), emphasis));
        }
    }

    fn set_aside(&mut self) {
        self.rejoin();
        self.before = Some(std::mem::take(&mut self.paragraph.runs));
    }

    fn rejoin(&mut self) {
        if let Some(before) = self.before.take() {
            let inner = std::mem::replace(&mut self.paragraph.runs, before);
            inner.into_iter().for_each(|run| append(&mut self.paragraph.runs, run));
        }
    }

    /// A ruby may have several pairs of base and reading.
    fn end_reading(&mut self) {
        let (Some(reading), Some(before)) = (self.reading.take(), &mut self.before) else { return };
        append_ruby(before, &std::mem::take(&mut self.paragraph.runs), reading.trim());
    }
}

pub struct Walker<'w, 'f> {
    file: &'w str,
    pages: &'w mut Pages<'f>,
    omissions: &'w mut Omissions,
    sheets: Vec<Rc<Sheet>>,
    /// The text of a `style` element.
    style: String,
    open: Vec<Element>,
    /// One for each [`Place`], since a note may stand in the middle of a sentence.
    blocks: [Block; 3],
}

impl<'w, 'f> Walker<'w, 'f> {
    pub fn new(file: &'w str, pages: &'w mut Pages<'f>, omissions: &'w mut Omissions) -> Self {
        let (sheets, style, open, blocks) = Default::default();
        Self { file, pages, omissions, sheets, style, open, blocks }
    }

    pub fn visit(&mut self, node: Node<'_>) -> Result<()> {
        match node {
            Node::Open(tag, attributes) => self.open(tag.to_lowercase(), &attributes)?,
            Node::Close(tag) => self.close(&tag.to_lowercase())?,
            Node::Text(text) => self.text(text),
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.close_from(0)?;
        self.end_block(Place::Story)?;
        self.end_block(Place::Front)?;
        self.end_block(Place::Back)
    }

    fn inherited(&self) -> Inherited {
        self.open.last().map(|element| element.inherited).unwrap_or_default()
    }

    fn block(&mut self) -> &mut Block {
        let place = self.inherited().place;
        &mut self.blocks[place as usize]
    }

    fn page(&mut self, place: Place) -> &mut Page {
        match place {
            Place::Story => &mut self.pages.story,
            Place::Front => &mut self.pages.front,
            Place::Back => &mut self.pages.back,
        }
    }

    fn text(&mut self, text: &str) {
        if self.open.last().is_some_and(|element| element.tag == "style") {
            return self.style.push_str(text);
        }
        let inherited = self.inherited();
        let block = self.block();
        match &mut block.reading {
            _ if inherited.is_unshown => {}
            Some(reading) => reading.push_str(&text.replace('\n', "")),
            None if inherited.is_preformatted => {
                append(&mut block.paragraph.runs, Run::new(text, inherited.emphasis))
            }
            None if inherited.is_raised => block.add(&raised(text), inherited.emphasis),
            None => block.add(text, inherited.emphasis),
        }
    }

    fn end_block(&mut self, place: Place) -> Result<()> {
        let mut block = std::mem::take(&mut self.blocks[place as usize]);
        block.rejoin();
        match (block.paragraph.is_blank(), block.picture) {
            (true, Some(picture)) => self.page(place).draw(picture),
            (true, None) if !block.is_paragraph => {}
            _ => self.page(place).push(block.paragraph)?,
        }
        Ok(())
    }

    fn look(&self, tag: &str, attributes: &Attributes<'_>) -> Look {
        let classes = attributes.get("class").unwrap_or_default();
        let by_class = [("italic", Emphasis::Italic), ("bold", Emphasis::Bold)]
            .into_iter()
            .find_map(|(class, emphasis)| has_word(&classes, class).then_some(emphasis));
        let set = EnumSet::from_iter(Emphasis::of_tag(tag).or(by_class));
        // A reset rule must not undo `em`: the sheet restores it with selectors that are not read.
        let by_sheets = self.sheets.iter().map(|sheet| sheet.look(tag, &classes));
        let by_sheets = by_sheets.map(|look| {
            if classes.is_empty() { Look { unset: look.unset - set, ..look } } else { look }
        });
        let inline = Look::of(&attributes.get("style").unwrap_or_default());
        by_sheets
            .chain([inline])
            .fold(Look { set, is_raised: tag == "sup", ..Look::default() }, Look::then)
    }

    fn open(&mut self, tag: String, attributes: &Attributes<'_>) -> Result<()> {
        if has_word(VOID, &tag) {
            return self.void(&tag, attributes);
        }
        let is_in_heading = matches!(self.block().paragraph.mark, Mark::Level(_));
        let is_boxed = has_word(BLOCKS, &tag);
        let is_block = level(&tag).is_some() || (is_boxed && !is_in_heading);
        self.close_implied(&tag, is_block)?;
        let roles = Roles::of(attributes);
        let look = self.look(&tag, attributes);
        self.detect_note(is_block, attributes);
        let outer = self.inherited();
        let is_note = has_word("p div li aside dd", &tag) && self.is_note_target(attributes);
        let place =
            roles.place(&tag, is_boxed).or(is_note.then_some(Place::Back)).unwrap_or(outer.place);
        let is_mark = roles.is_note_mark() && !is_boxed && outer.place != Place::Back;
        let is_unshown = has_word(UNSHOWN, &tag) || is_mark || (roles.is_navigation() && !is_block);
        let look = if roles.is_drop_cap() { Look::default() } else { look };
        let inherited = Inherited {
            emphasis: (outer.emphasis - look.unset) | look.set,
            place,
            is_raised: outer.is_raised || (look.is_raised && !is_block),
            is_preformatted: outer.is_preformatted || tag == "pre",
            is_unshown: outer.is_unshown || is_unshown || ["head", "svg"].contains(&tag.as_str()),
        };
        let mut element = Element { tag, inherited, is_block, has_rule_below: false, target: None };
        if is_block && !inherited.is_unshown {
            self.start_block(&mut element, &roles, look, attributes)?;
        } else if is_boxed {
            self.text(" ");
        } else if place == outer.place {
            self.start_inline(&mut element, attributes);
        }
        if self.open.len() < MAX_DEPTH {
            self.open.push(element);
        }
        Ok(())
    }

    /// HTML need not close its head, its paragraphs or its list items.
    fn close_implied(&mut self, tag: &str, is_block: bool) -> Result<()> {
        let last = self.open.iter().rposition(|element| element.is_block);
        match last.map(|at| (at, self.open[at].tag.as_str())) {
            _ if tag == "body" => self.close("head"),
            Some((at, "p")) if is_block => self.close_from(at),
            Some((at, "li")) if tag == "li" => self.close_from(at),
            _ => Ok(()),
        }
    }

    fn is_note_target(&self, attributes: &Attributes<'_>) -> bool {
        let id = attributes.get("id").or_else(|| attributes.get("name"));
        id.is_some_and(|id| self.pages.notes.contains(&(self.file.to_owned(), id)))
    }

    /// A paragraph is a footnote if it starts with an anchor that a reference links to.
    fn detect_note(&mut self, is_block: bool, attributes: &Attributes<'_>) {
        let is_anchor =
            !is_block && self.block().last_char().is_none() && self.is_note_target(attributes);
        let paragraph = self.open.iter().rposition(|element| element.is_block);
        if let Some(at) =
            paragraph.filter(|at| is_anchor && has_word("p div li dd", &self.open[*at].tag))
        {
            self.block().is_paragraph = false;
            self.open[at..].iter_mut().for_each(|element| element.inherited.place = Place::Back);
        }
    }

    fn start_block(
        &mut self,
        element: &mut Element,
        roles: &Roles,
        look: Look,
        attributes: &Attributes<'_>,
    ) -> Result<()> {
        let (tag, place) = (element.tag.as_str(), element.inherited.place);
        for place in [self.inherited().place, place] {
            self.blocks[place as usize].is_paragraph = false;
            self.end_block(place)?;
        }
        // Two borders make a frame, and those of a table are its grid.
        let is_rule = look.borders.len() == 1 && has_word("p div section", tag);
        let rules = look.ornaments | if is_rule { look.borders } else { EnumSet::new() };
        if rules.contains(Side::Top) || roles.is_scene_break() {
            self.page(place).draw(Drawing::Rule);
        }
        element.has_rule_below = rules.contains(Side::Bottom);
        self.omissions.list_marks += usize::from(tag == "li" && place == Place::Story);
        let block = &mut self.blocks[place as usize];
        block.is_paragraph = tag == "p";
        block.paragraph.mark = level(tag).map_or(Mark::None, Mark::Level);
        block.paragraph.is_tight = attributes.lists("class", TIGHT);
        Ok(())
    }

    fn start_inline(&mut self, element: &mut Element, attributes: &Attributes<'_>) {
        let file = self.file;
        let is_shown = !self.inherited().is_unshown;
        self.omissions.pictures += usize::from(element.tag == "svg" && is_shown);
        let block = self.block();
        match element.tag.as_str() {
            "td" | "th" if !block.paragraph.is_blank() => {
                append(&mut block.paragraph.runs, Run::new("\t", EnumSet::new()))
            }
            "svg" if is_shown => block.picture = Some(Drawing::Picture("svg".to_owned())),
            "ruby" => block.set_aside(),
            "rt" if block.before.is_some() => block.reading = Some(String::new()),
            // A footnote reference follows words. A link at the start is a contents entry or a backlink.
            "a" if block.last_char().is_some() && element.inherited.place == Place::Story => {
                let href = attributes.get("href").unwrap_or_default();
                if let Some((path, id)) = href.split_once('#').filter(|_| !href.contains("://")) {
                    let page = if path.is_empty() { file.to_owned() } else { resolve(file, path) };
                    element.target = Some((page, id.to_owned()));
                    block.set_aside();
                }
            }
            _ => {}
        }
    }

    fn void(&mut self, tag: &str, attributes: &Attributes<'_>) -> Result<()> {
        let inherited = self.inherited();
        match tag {
            "link" if attributes.lists("rel", "stylesheet") => self.link_sheet(attributes),
            _ if inherited.is_unshown => {}
            "br" => append(&mut self.block().paragraph.runs, Run::new("\n", inherited.emphasis)),
            "hr" => {
                self.block().is_paragraph = false;
                self.end_block(inherited.place)?;
                let is_page_break =
                    attributes.get("style").is_some_and(|style| style.contains("page-break"));
                if !(is_page_break && self.look(tag, attributes).is_hidden) {
                    self.page(inherited.place).draw(Drawing::Rule);
                }
            }
            "img" => self.picture(attributes),
            _ => {}
        }
        Ok(())
    }

    fn link_sheet(&mut self, attributes: &Attributes<'_>) {
        let path = resolve(self.file, &attributes.get("href").unwrap_or_default());
        let files = self.pages.files;
        // A missing style sheet is not an error.
        let read =
            |path: &String| files.and_then(|files| text_of(files, path).ok()).unwrap_or_default();
        if self.sheets.len() < MAX_SHEETS {
            let cached = self.pages.sheets.entry(path);
            let sheet = cached.or_insert_with_key(|path| Sheet::read(&read(path)).into());
            self.sheets.push(Rc::clone(sheet));
        }
    }

    fn picture(&mut self, attributes: &Attributes<'_>) {
        let [source, alt] = ["src", "alt"].map(|name| attributes.get(name).unwrap_or_default());
        if is_initial(&alt) && self.block().last_char().is_none() {
            return self.text(alt.trim());
        }
        let is_ornament = is_scene_break(&alt)
            || names_a_break(&alt)
            || names_a_break(stem(&source))
            || Roles::of(attributes).is_scene_break();
        self.omissions.pictures += 1;
        let picture = if is_ornament {
            Drawing::Ornament
        } else {
            Drawing::Picture(resolve(self.file, &source))
        };
        self.block().picture = Some(picture);
    }

    fn close(&mut self, tag: &str) -> Result<()> {
        let found = self.open.iter().rposition(|element| element.tag == tag);
        found.map_or(Ok(()), |at| self.close_from(at))
    }

    fn close_from(&mut self, depth: usize) -> Result<()> {
        while self.open.len() > depth {
            let Some(element) = self.open.pop() else { break };
            let place = element.inherited.place;
            let block = &mut self.blocks[place as usize];
            match element.tag.as_str() {
                "rt" => block.end_reading(),
                "ruby" => block.rejoin(),
                "style" if self.sheets.len() < MAX_SHEETS => {
                    self.sheets.push(Sheet::read(&std::mem::take(&mut self.style)).into());
                }
                _ => {}
            }
            if let (Some(target), Some(before)) = (element.target, &block.before) {
                let follows_words = before.last().is_some_and(|run| !run.text.trim().is_empty());
                let is_mark =
                    element.inherited.is_unshown || is_note_mark(&shown(&block.paragraph.runs));
                if follows_words && is_mark {
                    block.paragraph.runs.clear();
                    self.pages.notes.insert(target);
                }
                block.rejoin();
            }
            if (element.is_block && !element.inherited.is_unshown)
                || place != self.inherited().place
            {
                self.end_block(place)?;
            }
            if element.has_rule_below {
                self.page(place).draw(Drawing::Rule);
            }
        }
        Ok(())
    }
}
