//! The index on disk: a tantivy document for each text. A term's position is its passage's number.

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
use tantivy::postings::{BlockSegmentPostings, Postings as _, TermInfo};
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions,
};
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};
use tantivy::{
    DocSet as _, IndexSettings, IndexWriter, InvertedIndexReader, ReloadPolicy, TantivyDocument,
    TantivyError, Term,
};

use super::passages::{Passage, index_terms};
use super::{Analyzer, Error, Result};
use crate::story::Source;

/// Raise this when the same text would be cut into other passages or terms. That also discards
/// every embedding. A change of [`schema`] does not need it: the store is then rebuilt by itself.
const CUTTING_VERSION: u32 = 1;
/// The minimum that tantivy accepts.
const WRITER_MEMORY: usize = 15_000_000;
/// For each of two threads. With less, most of the time goes into writing out small segments.
const BULK_MEMORY: usize = 36_000_000;
const WRITER_TIMEOUT: Duration = Duration::from_secs(10);

const TERMS: Field = Field::from_field_id(0);
const ID: Field = Field::from_field_id(1);
/// Three numbers for each passage: its start, end and length.
const PASSAGES: Field = Field::from_field_id(2);
const TOKENIZER: &str = "passages";

/// Identifies one version of one source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TextId(pub(super) u64);

impl TextId {
    pub fn of(source: &Source) -> Self {
        let hash = Sha256::digest(format!("{CUTTING_VERSION} {:?} {}", source.key, source.digest));
        Self(hash.first_chunk().copied().map_or(0, u64::from_le_bytes))
    }

    /// The id in the store, where the same text has other terms under another analyzer.
    pub(super) fn stored_with(self, analyzer: Analyzer) -> Self {
        Self(self.0 ^ u64::from(analyzer.exact_script))
    }
}

/// What one commit to the store does.
pub struct Batch {
    /// Uses more memory and two threads, and leaves merging to a later write.
    pub is_bulk: bool,
    pub(super) analyzer: Analyzer,
    pub(super) add: Vec<(TextId, String)>,
    pub(super) remove: Vec<TextId>,
}

/// The store as of one commit. It stays readable whatever is written or deleted later.
#[derive(Default)]
pub struct Snapshot {
    pub(super) segments: Vec<Segment>,
    passages: Vec<Passage>,
    pub(super) texts: HashMap<TextId, Stored>,
}

impl Snapshot {
    /// One more than the highest text number. Deleted texts keep their numbers.
    pub(super) fn number_limit(&self) -> usize {
        self.segments.last().map_or(0, |last| last.texts.end as usize)
    }

    pub(super) fn passages_of(&self, stored: &Stored) -> &[Passage] {
        &self.passages[stored.passages.start as usize..stored.passages.end as usize]
    }
}

#[derive(Clone)]
pub(super) struct Stored {
    pub number: u32,
    /// A range of [`Snapshot::passages`].
    passages: Range<u32>,
}

pub(super) struct Segment {
    terms: Arc<InvertedIndexReader>,
    /// The text numbers of its documents.
    pub texts: Range<u32>,
}

impl Segment {
    pub fn look_up(&self, term: &str) -> Result<Option<TermInfo>> {
        Ok(self.terms.terms().get(term)?)
    }

    /// The documents that have a term, and how often.
    pub fn counts(&self, term: &TermInfo) -> Result<BlockSegmentPostings> {
        Ok(self.terms.read_block_postings_from_terminfo(term, IndexRecordOption::WithFreqs)?)
    }

    /// Calls `each` with the text and passage of every occurrence in `texts`, which are sorted.
    pub fn occurrences(
        &self,
        term: &TermInfo,
        texts: &[u32],
        mut each: impl FnMut(u32, u32),
    ) -> Result<()> {
        let index_of = |number| texts.partition_point(|&text| text < number);
        let texts = &texts[index_of(self.texts.start)..index_of(self.texts.end)];
        if texts.is_empty() {
            return Ok(());
        }
        let option = IndexRecordOption::WithFreqsAndPositions;
        let mut postings = self.terms.read_postings_from_terminfo(term, option)?;
        let mut passages = Vec::new();
        for &text in texts {
            let document = text - self.texts.start;
            if postings.doc() <= document && postings.seek(document) == document {
                postings.positions(&mut passages);
                passages.iter().for_each(|&passage| each(text, passage));
            }
        }
        Ok(())
    }
}

/// The index folder. No file or thread is held between calls, so processes can share it.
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
            writer.delete_term(Term::from_field_u64(ID, id.0));
        }
        for (id, text) in &batch.add {
            writer.add_document(document(*id, text, batch.analyzer))?;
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
        let builder = tantivy::Index::builder().schema(schema()).settings(settings);
        let index = builder.open_or_create(directory)?;
        index.tokenizers().register(TOKENIZER, LineTokenizer);
        Ok(index)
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
        policy.set_min_layer_size(50);
        policy.set_del_docs_ratio_before_merge(0.3);
        writer.set_merge_policy(if is_bulk { Box::new(NoMergePolicy) } else { Box::new(policy) });
        Ok(writer)
    }
}

/// Word order is not kept: pairs rank phrases, and a quoted one is checked against the text.
fn schema() -> Schema {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer(TOKENIZER)
        .set_fieldnorms(false)
        .set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let mut schema = Schema::builder();
    schema.add_text_field("terms", TextOptions::default().set_indexing_options(indexing));
    schema.add_u64_field("id", FAST | INDEXED);
    schema.add_u64_field("passages", FAST);
    schema.build()
}

fn document(id: TextId, text: &str, analyzer: Analyzer) -> TantivyDocument {
    let mut terms = String::new();
    let mut line = 0;
    let passages = index_terms(text, analyzer, |term, passage| {
        terms.extend((line..passage).map(|_| '\n'));
        line = passage;
        terms.extend([term, " "]);
    });
    let mut document = TantivyDocument::new();
    document.add_text(TERMS, &terms);
    document.add_u64(ID, id.0);
    for number in passages.iter().flat_map(|passage| [passage.start, passage.end, passage.length]) {
        document.add_u64(PASSAGES, number.into());
    }
    document
}

/// Reads terms that each end in a space, and gives each the number of its line as its position.
#[derive(Clone)]
struct LineTokenizer;

struct LineTokens<'t> {
    rest: &'t str,
    token: Token,
}

impl Tokenizer for LineTokenizer {
    type TokenStream<'t> = LineTokens<'t>;

    fn token_stream<'t>(&'t mut self, text: &'t str) -> LineTokens<'t> {
        LineTokens { rest: text, token: Token { position: 0, ..Token::default() } }
    }
}

impl TokenStream for LineTokens<'_> {
    fn advance(&mut self) -> bool {
        let Some(end) = self.rest.bytes().position(|byte| byte == b' ') else { return false };
        let line_breaks = self.rest.bytes().take_while(|&byte| byte == b'\n').count();
        self.token.position += line_breaks;
        self.rest[line_breaks..end].clone_into(&mut self.token.text);
        self.rest = &self.rest[end + 1..];
        true
    }

    fn token(&self) -> &Token {
        &self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.token
    }
}

fn snapshot(index: &tantivy::Index) -> Result<Snapshot> {
    let reader: tantivy::IndexReader =
        index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
    let mut snapshot = Snapshot::default();
    let mut numbers = Vec::new();
    for segment in reader.searcher().segment_readers() {
        let ids = segment.fast_fields().u64("id")?;
        let passages = segment.fast_fields().u64("passages")?;
        // The list of segments has no checksum, and it is what says how long each is.
        if ids.num_docs() != segment.max_doc() {
            return Err(Error::Damaged);
        }
        let first = snapshot.number_limit() as u32;
        for document in segment.doc_ids_alive() {
            numbers.clear();
            numbers.extend(passages.values_for_doc(document).map(|number| number as u32));
            let start = snapshot.passages.len() as u32;
            let triples = numbers.as_chunks().0.iter();
            snapshot.passages.extend(triples.map(|&[start, end, length]| Passage {
                start,
                end,
                length,
            }));
            let stored = Stored {
                number: first + document,
                passages: start..snapshot.passages.len() as u32,
            };
            snapshot.texts.insert(TextId(ids.first(document).ok_or(Error::Damaged)?), stored);
        }
        let texts = first..first + segment.max_doc();
        snapshot.segments.push(Segment { terms: segment.inverted_index(TERMS)?, texts });
    }
    Ok(snapshot)
}
