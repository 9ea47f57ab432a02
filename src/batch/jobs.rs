//! Cuts a file into jobs of one page or one part of a text each, and runs a job.

use std::sync::Arc;

use super::guard::guarded;
use super::input::Input;
use super::readers::{Readers, Request};
use super::settings::Settings;
use super::text_parts::Parts;
use crate::finding::error::{Error, Result};
use crate::finding::{Game, Source, Status};
use crate::input::file_kind::{self, FileKind, has_ending};
use crate::input::{Document, check_text};
use crate::read::page_result::PageResult;
use crate::read::route::Kind;
use crate::store::{Location, Lookup, NewFile, PageId};

/// In a folder, files with these endings are most likely earlier results.
const POSITION_LISTS: &str = "fen epd";
const OTHER_RESULTS: &str = "json jsonl partial";
const TABLES: &str = "csv tsv";
/// These are more often pairings than games.
const SPREADSHEETS: &str = "xls xlsx xlsm ods numbers";
/// Any other text in a folder is read if it begins with a game of this many sure plies. Fewer would
/// find games in source code and logs.
const TELLING_PLIES: usize = 4;

pub(super) struct Job {
    label: Label,
    task: Task,
}

/// Where a job stands in the batch.
#[derive(Clone)]
pub(super) struct Label {
    /// Its hash is empty if there is no store.
    pub id: PageId,
    pub source: Source,
    /// The index of its file.
    pub file: usize,
    /// How much of the batch is done after it, in files.
    pub progress: f64,
    /// How many pages its file has; 0 for a text.
    pub page_count: usize,
    /// Whether it is a picture with a file of its own.
    pub is_picture: bool,
    /// Whether it is the first and the last part of its text. A page is both.
    pub is_first_part: bool,
    pub is_last_part: bool,
    /// Whether its reading may be kept. The parts of a long text would fill the store twice over,
    /// and a web page's pictures may change while the page does not.
    pub is_cacheable: bool,
}

enum Task {
    /// With the content of its file.
    Page(Arc<Document>, Arc<Vec<u8>>),
    Text(Vec<u8>),
    /// The outcome is known already.
    Report(Outcome),
}

pub(super) enum Outcome {
    Read(Lookup),
    Failed(Error),
    /// It was left alone, for this reason.
    Skipped(&'static str),
    /// It has nothing to do with chess, or with this run.
    Ignored,
}

pub(super) struct Done {
    pub label: Label,
    pub outcome: Outcome,
}

type Jobs<'a> = Box<dyn Iterator<Item = Job> + 'a>;

/// What is done with a file.
enum Plan {
    Pages,
    /// A plain text that is read as a book.
    TextAsPages,
    Text,
    Report(Outcome),
}

/// The jobs of the file at `index` in the batch. There is at least one.
pub(super) fn of_file<'a>(settings: &Settings, index: usize, input: &'a Input) -> Jobs<'a> {
    let label = Label {
        id: PageId::default(),
        source: Source::new(input.name(), None),
        file: index,
        progress: (index + 1) as f64,
        page_count: 0,
        is_picture: false,
        is_first_part: true,
        is_last_part: true,
        is_cacheable: true,
    };
    let report = |outcome| -> Jobs {
        Box::new(std::iter::once(Job { label: label.clone(), task: Task::Report(outcome) }))
    };
    let jobs = guarded(|| match plan(settings, input)? {
        Plan::Pages => page_jobs(settings, input, label.clone(), |bytes| input.document_of(bytes)),
        Plan::TextAsPages => page_jobs(settings, input, label.clone(), |bytes| {
            Ok(Document::of_text(&bytes)?.with_name(input.name()))
        }),
        Plan::Text => text_jobs(settings, input, label.clone()),
        Plan::Report(outcome) => Ok(report(outcome)),
    });
    jobs.unwrap_or_else(|error| report(Outcome::Failed(error)))
}

fn plan(settings: &Settings, input: &Input) -> Result<Plan> {
    // A folder may hold all sorts of things, and only those with a known ending are missed.
    let is_expected = input.is_named || file_kind::by_name(input.name()).is_some();
    let head = match input.head() {
        Ok(head) => head,
        Err(error) if is_expected => return Err(error),
        Err(_) => return Ok(Plan::Report(Outcome::Ignored)),
    };
    let wants_text = matches!(settings.kind, Kind::Any | Kind::Text);
    let wants_pages = settings.kind != Kind::Text;
    let is_marked = file_kind::by_content(&head).is_some();
    let plan = match file_kind::of(input.name(), &head) {
        _ if has_ending(input.name(), SPREADSHEETS) && !input.is_named => Plan::Report(
            Outcome::Skipped("a spreadsheet is not read; save any games in it as text"),
        ),
        Some(FileKind::Package)
            if !wants_pages && !input.is_named && has_ending(input.name(), "cbz") =>
        {
            Plan::Report(Outcome::Ignored)
        }
        Some(FileKind::Package | FileKind::Html) if is_expected => Plan::Pages,
        Some(FileKind::Picture | FileKind::Pdf | FileKind::DjVu) if wants_pages => Plan::Pages,
        Some(FileKind::Picture | FileKind::Pdf | FileKind::DjVu) if input.is_named && is_marked => {
            return Err(Error::Unreadable("it is a picture or a PDF, not a text".into()));
        }
        Some(FileKind::Zip) if is_expected && is_marked => {
            return Err(Error::Unreadable("an archive inside an archive is not opened".into()));
        }
        Some(FileKind::Zip) if is_expected => {
            return Err(Error::Unreadable("the ZIP archive cannot be read: it is none".into()));
        }
        Some(FileKind::Unsupported(format)) if is_expected => return Err(format.refusal()),
        _ if input.is_named && wants_text => Plan::Text,
        Some(FileKind::Text) if input.is_named && settings.kind == Kind::Book => Plan::TextAsPages,
        // Decoding it will say why it is no picture.
        _ if input.is_named => Plan::Pages,
        Some(FileKind::Text) if wants_text => Plan::Text,
        None if wants_text => plan_for_unknown(settings, input.name(), &head),
        Some(FileKind::Text) if !has_ending(input.name(), "pgn") => {
            Plan::Report(Outcome::Skipped("it is a text; scanmate text reads it"))
        }
        _ => Plan::Report(Outcome::Ignored),
    };
    if let Plan::Text = plan {
        check_text(&head)?;
    }
    Ok(plan)
}

/// For a file in a folder whose name and first bytes say nothing.
fn plan_for_unknown(settings: &Settings, name: &str, head: &[u8]) -> Plan {
    let is_telling = |game: &Game| {
        game.moves.iter().filter(|ply| ply.status == Status::Sure).count() >= TELLING_PLIES
    };
    let begins_with_a_game =
        || settings.scanner.text_file(head).is_ok_and(|games| games.iter().any(is_telling));
    if has_ending(name, POSITION_LISTS) {
        Plan::Report(Outcome::Skipped("it is a list of positions already; name it to have it read"))
    } else if has_ending(name, OTHER_RESULTS) || !begins_with_a_game() {
        Plan::Report(Outcome::Ignored)
    } else if has_ending(name, TABLES) {
        Plan::Report(Outcome::Skipped(
            "the table may be an earlier result; name it to have it read",
        ))
    } else {
        Plan::Text
    }
}

fn page_jobs<'a>(
    settings: &Settings,
    input: &Input,
    mut whole: Label,
    open: impl FnOnce(Arc<Vec<u8>>) -> Result<Document>,
) -> Result<Jobs<'a>> {
    let bytes = input.read()?;
    let document = Arc::new(open(bytes.clone())?);
    let count = document.page_count();
    let pages: Vec<usize> =
        (1..=count).filter(|&page| settings.scanner.options.wants_page(page)).collect();
    if pages.is_empty() {
        let cause = format!("it has none of the pages asked for: its last is {count}");
        return Err(Error::Invalid(cause));
    }
    let hash = add_to_store(settings, input, Some(&bytes))?;
    let kind = file_kind::by_content(&bytes);
    whole.page_count = count;
    whole.is_picture = count == 1 && kind == Some(FileKind::Picture);
    whole.is_cacheable = kind != Some(FileKind::Html);
    Ok(Box::new(pages.into_iter().map(move |page| {
        let label = Label {
            id: PageId::new(&hash, page),
            source: Source::new(&whole.source.file, Some(page)),
            progress: whole.file as f64 + page as f64 / count as f64,
            ..whole
        };
        Job { label, task: Task::Page(document.clone(), bytes.clone()) }
    })))
}

fn text_jobs<'a>(settings: &Settings, input: &'a Input, mut whole: Label) -> Result<Jobs<'a>> {
    whole.id.file = add_to_store(settings, input, None)?;
    let size = input.as_path().and_then(|path| path.metadata().ok()).map(|file| file.len());
    let mut bytes_read = 0;
    Ok(Box::new(Parts::new(input.reader()?).enumerate().map(move |(index, part)| {
        let mut label = Label { is_first_part: index == 0, ..whole.clone() };
        let part = match part {
            Ok(part) => part,
            Err(error) => return Job { label, task: Task::Report(Outcome::Failed(error.into())) },
        };
        bytes_read += part.bytes.len();
        label.is_cacheable = label.is_first_part && part.is_last;
        if !part.is_last {
            let share = size.map_or(0.0, |size| (bytes_read as f64 / size as f64).min(1.0));
            label.progress = label.file as f64 + share;
            label.is_last_part = false;
        }
        Job { label, task: Task::Text(part.bytes) }
    })))
}

/// Tells the store of a file, whose `content` may have been read already. Gives its hash, or
/// nothing if there is no store.
fn add_to_store(settings: &Settings, input: &Input, content: Option<&[u8]>) -> Result<String> {
    let Some(store) = settings.store else { return Ok(String::new()) };
    let add = |hash: blake3::Hash, location: Location| {
        let hash = hash.to_hex();
        store.add_file(settings.scanner, &NewFile { hash: &hash, name: input.name(), location })?;
        Ok(hash.to_string())
    };
    let is_on_disk = input.as_path().is_some();
    match (input.place(), content) {
        (Some(path), Some(content)) if is_on_disk => {
            add(blake3::hash(content), Location::Disk(&path))
        }
        (Some(path), None) if is_on_disk => {
            let hash = blake3::Hasher::new().update_reader(input.reader()?)?.finalize();
            add(hash, Location::Disk(&path))
        }
        (Some(place), Some(content)) => {
            add(blake3::hash(content), Location::Archive(&place, content))
        }
        (None, Some(content)) => add(blake3::hash(content), Location::Memory(content)),
        (_, None) => add_to_store(settings, input, Some(&input.read()?)),
    }
}

impl Job {
    pub fn run(self, settings: &Settings) -> Done {
        let Self { label, task } = self.or_cached(settings);
        let scanner = settings.scanner;
        let result = match task {
            Task::Report(outcome) => return Done { label, outcome },
            Task::Page(document, _) => {
                guarded(|| scanner.read_page(&document.page(label.id.page)?, settings.kind))
            }
            Task::Text(bytes) => guarded(|| scanner.text_file(&bytes).map(PageResult::Games)),
        };
        Done::keeping(settings, label, result)
    }

    /// Hands the job to `readers` at once.
    pub fn send(self, settings: &Settings, readers: &impl Readers) -> impl Future<Output = Done> {
        let Self { label, task } = self.or_cached(settings);
        let read = |content| {
            readers.read(Request { source: &label.source, hash: &label.id.file, content })
        };
        let reading = match task {
            Task::Report(outcome) => Err(outcome),
            Task::Page(_, ref content) => Ok(read(content)),
            Task::Text(ref content) => Ok(read(content)),
        };
        async move {
            match reading {
                Ok(reading) => Done::keeping(settings, label, reading.await),
                Err(outcome) => Done { label, outcome },
            }
        }
    }

    /// The job with its outcome, if the store has cached that.
    fn or_cached(self, settings: &Settings) -> Self {
        let Self { label, task } = self;
        let is_open = !matches!(task, Task::Report(_));
        let Some(store) = settings.store.filter(|_| is_open && label.is_cacheable) else {
            return Self { label, task };
        };
        let task = match guarded(|| store.cached(&label.id, &settings.reader)) {
            Ok(None) => task,
            Ok(Some(Lookup { result, is_cached })) => {
                if is_cached {
                    log::debug!("{}: taken from the store", label.source);
                }
                let result = result.with_source(&label.source);
                Task::Report(Outcome::Read(Lookup { result, is_cached }))
            }
            Err(error) => Task::Report(Outcome::Failed(error)),
        };
        Self { label, task }
    }
}

impl Done {
    /// A job that has just been read. The store caches its result.
    fn keeping(settings: &Settings, label: Label, result: Result<PageResult>) -> Self {
        let kept = result.and_then(|result| {
            if let Some(store) = settings.store.filter(|_| label.is_cacheable) {
                store.cache(&label.id, &settings.reader, &result)?;
            }
            Ok(Lookup { result: result.with_source(&label.source), is_cached: false })
        });
        Self { label, outcome: kept.map_or_else(Outcome::Failed, Outcome::Read) }
    }
}
