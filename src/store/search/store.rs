//! The index on disk: a tantivy document for each passage.

use std::fs;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use sha2::{Digest as _, Sha256};
use tantivy::directory::MmapDirectory;
use tantivy::directory::error::LockError;
use tantivy::indexer::{IndexWriterOptions, LogMergePolicy, NoMergePolicy};
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions,
};
use tantivy::{
    IndexSettings, IndexWriter, InvertedIndexReader, ReloadPolicy, TantivyDocument, TantivyError,
    Term,
};

use super::{Analyzer, Error, Result, passages};
use crate::prose::Span;
use crate::story::Source;

/// Raise this when the same text would be cut into other passages or terms.
const CUTTING_VERSION: u32 = 1;
/// The least that tantivy takes.
const WRITER_MEMORY: usize = 15_000_000;
/// For each of two threads. With less, most of the time goes into writing out small segments.
const BULK_MEMORY: usize = 36_000_000;
const WRITER_TIMEOUT: Duration = Duration::from_secs(10);

const TERMS: Field = Field::from_field_id(0);
/// The fields after `TERMS`, in order.
const NUMBERS: [&str; 4] = ["text", "start", "end", "length"];
const TEXT: Field = Field::from_field_id(1);

const DELETED: u32 = u32::MAX;

/// Stands for one content of one source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TextId(pub(super) u64);

impl TextId {
    pub fn of(source: &Source) -> Self {
        let hash = Sha256::digest(format!("{CUTTING_VERSION} {:?} {}", source.key, source.digest));
        Self(hash.first_chunk().copied().map_or(0, u64::from_le_bytes))
    }

    /// The same text has other terms under another analyzer.
    pub(super) fn under(self, analyzer: Analyzer) -> Self {
        Self(self.0 ^ u64::from(analyzer.exact_script))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Passage {
    start: u32,
    end: u32,
    /// In characters and words.
    pub length: u32,
}

impl Passage {
    /// Hands each term of `text[span]` to `each`.
    pub fn read(text: &str, span: Span, analyzer: Analyzer, mut each: impl FnMut(&str)) -> Self {
        let mut passage = Self { start: span.start as u32, end: span.end as u32, length: 0 };
        analyzer.terms(&text[span], |term| {
            passage.length += u32::from(!term.is_pair);
            each(term.text);
        });
        passage
    }

    pub fn span(self) -> Span {
        self.start as usize..self.end as usize
    }
}

/// What one commit to the store does.
pub struct Batch {
    /// Spends memory and both cores, and leaves the merging to a later write.
    pub is_bulk: bool,
    pub(super) analyzer: Analyzer,
    pub(super) add: Vec<(TextId, String)>,
    pub(super) remove: Vec<TextId>,
}

/// The store as of one commit. It stays readable whatever is written or deleted later.
#[derive(Default)]
pub struct Snapshot {
    pub(super) segments: Vec<Segment>,
    pub(super) passages: Vec<Passage>,
    pub(super) texts: HashMap<TextId, Stored>,
}

#[derive(Clone)]
pub(super) struct Stored {
    /// Its stretch of [`Snapshot::passages`].
    pub passages: Range<u32>,
    pub length: u32,
}

pub(super) struct Segment {
    terms: Arc<InvertedIndexReader>,
    /// For each document its place in [`Snapshot::passages`], or [`DELETED`].
    passages: Vec<u32>,
}

impl Segment {
    /// Adds what is `wanted` of each passage that has `term` and how often, until there are over `most`.
    pub fn postings<P>(
        &self,
        term: &str,
        wanted: impl Fn((u32, u32)) -> Option<P>,
        most: usize,
        found: &mut Vec<P>,
    ) -> Result<()> {
        let Some(entry) = self.terms.terms().get(term)? else { return Ok(()) };
        let mut block =
            self.terms.read_block_postings_from_terminfo(&entry, IndexRecordOption::WithFreqs)?;
        found.reserve(most.min(entry.doc_freq as usize));
        while !block.docs().is_empty() && found.len() <= most {
            let passage =
                |document: &u32| *self.passages.get(*document as usize).unwrap_or(&DELETED);
            let postings = block.docs().iter().map(passage).zip(block.freqs().iter().copied());
            found.extend(postings.filter_map(&wanted));
            block.advance();
        }
        Ok(())
    }
}

/// It holds no file and no thread between calls, so any number of processes can share it.
#[derive(Clone)]
pub struct Store(PathBuf);

impl Store {
    /// The folder is made by the first write, if its parent is still there.
    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// Verifies every file. A store that cannot be read is removed, and so starts empty.
    pub fn open(&self) -> Snapshot {
        if fs::symlink_metadata(&self.0).is_err() {
            return Snapshot::default();
        }
        // Some damage makes tantivy panic before it can compare a checksum.
        let read =
            || std::panic::catch_unwind(|| self.read_verified()).unwrap_or(Err(Error::Damaged));
        // The first try may have lost a file to another process's merge.
        read().or_else(|_| read()).unwrap_or_else(|error| {
            tracing::warn!(%error, "rebuilding the search index");
            let _ = self.remove();
            Snapshot::default()
        })
    }

    pub fn remove(&self) -> std::io::Result<()> {
        match fs::remove_dir_all(&self.0).or_else(|_| fs::remove_file(&self.0)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }

    /// The snapshot lacks what was stored before if the store turned out to be damaged.
    pub fn write(&self, batch: &Batch) -> Result<Snapshot> {
        self.commit(batch).or_else(|_| {
            self.open();
            self.commit(batch)
        })
    }

    fn commit(&self, batch: &Batch) -> Result<Snapshot> {
        let mut writer = self.writer(batch.is_bulk)?;
        // Another process may have added the same text meanwhile.
        for id in batch.remove.iter().chain(batch.add.iter().map(|(id, _)| id)) {
            writer.delete_term(Term::from_field_u64(TEXT, id.0));
        }
        let mut terms = String::new();
        for (id, text) in &batch.add {
            for span in passages(text) {
                terms.clear();
                let Passage { start, end, length } =
                    Passage::read(text, span, batch.analyzer, |term| terms.extend([term, " "]));
                let mut document = TantivyDocument::new();
                document.add_text(TERMS, &terms);
                for (field, number) in (1..).zip([id.0, start.into(), end.into(), length.into()]) {
                    document.add_u64(Field::from_field_id(field), number);
                }
                writer.add_document(document)?;
            }
        }
        writer.commit()?;
        let index = writer.index().clone();
        writer.wait_merging_threads()?;
        snapshot(&index)
    }

    fn read_verified(&self) -> Result<Snapshot> {
        // Opened twice, so that the pages which the check reads do not stay in memory.
        let is_sound = !self.0.is_symlink() && self.index()?.validate_checksum()?.is_empty();
        if is_sound { snapshot(&self.index()?) } else { Err(Error::Damaged) }
    }

    fn index(&self) -> Result<tantivy::Index> {
        let directory = MmapDirectory::open(&self.0).map_err(TantivyError::from)?;
        let settings =
            IndexSettings { docstore_compress_dedicated_thread: false, ..Default::default() };
        Ok(tantivy::Index::builder()
            .schema(schema())
            .settings(settings)
            .open_or_create(directory)?)
    }

    fn writer(&self, is_bulk: bool) -> Result<IndexWriter> {
        if !self.0.is_dir() {
            fs::create_dir(&self.0)?;
        }
        let deadline = Instant::now() + WRITER_TIMEOUT;
        let writer = loop {
            let options = IndexWriterOptions::builder()
                .memory_budget_per_thread(if is_bulk { BULK_MEMORY } else { WRITER_MEMORY })
                .num_worker_threads(1 + usize::from(is_bulk))
                .num_merge_threads(1);
            match self.index()?.writer_with_options(options.build()) {
                Err(TantivyError::LockFailure(LockError::LockBusy, _))
                    if Instant::now() < deadline =>
                {
                    std::thread::sleep(Duration::from_millis(20));
                }
                outcome => break outcome?,
            }
        };
        // Every term is looked up in every segment, so each is kept four times the next one's size.
        let mut policy = LogMergePolicy::default();
        policy.set_min_num_segments(2);
        policy.set_level_log_size(2.0);
        policy.set_min_layer_size(200);
        policy.set_del_docs_ratio_before_merge(0.3);
        writer.set_merge_policy(if is_bulk { Box::new(NoMergePolicy) } else { Box::new(policy) });
        Ok(writer)
    }
}

/// Positions are not kept: pairs rank phrases, and a quoted one is checked against the text.
fn schema() -> Schema {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("whitespace")
        .set_fieldnorms(false)
        .set_index_option(IndexRecordOption::WithFreqs);
    let mut schema = Schema::builder();
    schema.add_text_field("terms", TextOptions::default().set_indexing_options(indexing));
    let [text, measures @ ..] = NUMBERS;
    schema.add_u64_field(text, FAST | INDEXED);
    for name in measures {
        schema.add_u64_field(name, FAST);
    }
    schema.build()
}

fn snapshot(index: &tantivy::Index) -> Result<Snapshot> {
    let reader: tantivy::IndexReader =
        index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
    let (mut snapshot, mut rows) = (Snapshot::default(), Vec::new());
    for (ordinal, segment) in reader.searcher().segment_readers().iter().enumerate() {
        let [text, start, end, length] = NUMBERS.map(|name| segment.fast_fields().u64(name));
        let columns = [text?, start?, end?, length?];
        // The list of segments has no checksum, and it is what says how long each is.
        if columns[0].num_docs() != segment.max_doc() {
            return Err(Error::Damaged);
        }
        for document in segment.doc_ids_alive() {
            let [text, numbers @ ..] = columns.each_ref().map(|c| c.first(document).unwrap_or(0));
            let [start, end, length] = numbers.map(|number| number as u32);
            rows.push((TextId(text), Passage { start, end, length }, ordinal, document));
        }
        let passages = vec![DELETED; segment.max_doc() as usize];
        snapshot.segments.push(Segment { terms: segment.inverted_index(TERMS)?, passages });
    }
    // A text may be split between segments. Otherwise this keeps tantivy's order, in which
    // postings are read.
    let mut order: HashMap<TextId, usize> = HashMap::default();
    for (place, (text, ..)) in rows.iter().enumerate() {
        order.entry(*text).or_insert(place);
    }
    rows.sort_by_cached_key(|(text, passage, ..)| (order[text], passage.start));
    for (place, (text, passage, ordinal, document)) in (0..).zip(rows) {
        snapshot.segments[ordinal].passages[document as usize] = place;
        snapshot.passages.push(passage);
        let stored =
            snapshot.texts.entry(text).or_insert(Stored { passages: place..place, length: 0 });
        stored.passages.end = place + 1;
        stored.length += passage.length;
    }
    Ok(snapshot)
}
