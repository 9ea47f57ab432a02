//! Gathers pages into findings, and reports them in the order of the input.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::books::Book;
use super::event::Event;
use super::guard::guarded;
use super::jobs::{Done, Label, Outcome};
use super::settings::Settings;
use super::sheets::{GamePages, Sheets};
use super::spill::SpillVec;
use crate::finding::error::{Error, Result};
use crate::finding::{Finding, Game, Source};
use crate::read::book::PrintedPage;
use crate::read::diagram::KnownSet;
use crate::read::page_result::PageResult;
use crate::store::{Lookup, PageId, Share, Sheet};

pub(super) struct Collator<'a, F> {
    settings: &'a Settings<'a>,
    sink: F,
    /// The pages of the book that is being read.
    book: Vec<(Label, PrintedPage)>,
    /// The pieces of the earlier diagrams in the file `set_file`.
    known_set: KnownSet,
    set_file: usize,
    /// The book before that, if it may be that one's puzzles or solutions.
    waiting: Option<Book>,
    /// How many games the earlier parts of the current text have had.
    games_in_text: usize,
    sheets: Sheets,
    /// Where each of those pages stands among the reports.
    sheet_places: Vec<SheetPlace>,
    /// Any later page may belong to a scoresheet's game, so what follows one waits for the end.
    held: SpillVec<Report>,
}

struct SheetPlace {
    source: Source,
    /// How many held reports come before it.
    held_before: usize,
}

/// An event that must keep its place in the order.
#[derive(Clone, Serialize, Deserialize)]
enum Report {
    Found(Box<Finding>),
    Nothing { source: Source, advice: String },
    UnusedPage { source: Source },
    Skipped { source: Source, reason: String },
}

impl Report {
    fn failure(source: Source, error: &Error) -> Self {
        Self::Found(Box::new(Finding::failure(source, error)))
    }

    fn into_event(self) -> Event {
        match self {
            Self::Found(finding) => Event::Found(*finding),
            Self::Nothing { source, advice } => Event::Nothing { source, advice },
            Self::UnusedPage { source } => Event::UnusedPage { source },
            Self::Skipped { source, reason } => Event::Skipped { source, reason },
        }
    }
}

impl<'a, F: FnMut(Event) -> Result<()>> Collator<'a, F> {
    pub fn new(settings: &'a Settings<'a>, sink: F) -> Self {
        Self {
            settings,
            sink,
            book: Vec::new(),
            known_set: KnownSet::default(),
            set_file: 0,
            waiting: None,
            games_in_text: 0,
            sheets: Sheets::default(),
            sheet_places: Vec::new(),
            held: SpillVec::default(),
        }
    }

    pub fn add(&mut self, done: Done) -> Result<()> {
        if !self.continues_book(&done) {
            self.close_book()?;
        }
        let Done { label, outcome } = done;
        let is_print =
            matches!(outcome, Outcome::Read(Lookup { result: PageResult::Print(_), .. }));
        if self.book.is_empty() && !is_print && !matches!(outcome, Outcome::Ignored) {
            self.report_waiting()?;
        }
        let Label { progress: files, page_count, .. } = label;
        let progress = Event::Progress { files, source: label.source.clone(), page_count };
        match outcome {
            Outcome::Read(lookup) => self.add_page(label, lookup)?,
            Outcome::Failed(error) => self.report(Report::failure(label.source, &error))?,
            Outcome::Skipped(reason) => {
                self.report(Report::Skipped { source: label.source, reason: reason.into() })?;
            }
            Outcome::Ignored => log::debug!("{}: not a file for this run", label.source),
        }
        (self.sink)(progress)
    }

    /// Pictures of print in a row are the pages of one book. A document is a book of its own.
    fn continues_book(&self, Done { label, outcome }: &Done) -> bool {
        let Some((last, _)) = self.book.last() else { return true };
        let continues_pictures = match outcome {
            // A page of prose alone stands between two pages of one game.
            Outcome::Read(Lookup {
                result: PageResult::Print(_) | PageResult::Nothing(_), ..
            }) => label.is_picture,
            Outcome::Skipped(_) | Outcome::Ignored => true,
            _ => false,
        };
        last.file == label.file || last.is_picture && continues_pictures
    }

    fn add_page(&mut self, label: Label, Lookup { result, is_cached }: Lookup) -> Result<()> {
        match result {
            PageResult::Nothing(advice) => {
                self.report(Report::Nothing { source: label.source, advice })?;
            }
            PageResult::Diagrams(mut diagrams) => {
                if self.set_file != label.file {
                    self.known_set = KnownSet::default();
                    self.set_file = label.file;
                }
                self.known_set.share(&mut diagrams);
                let findings = diagrams.into_iter().map(Finding::Diagram).collect();
                self.report_findings(findings, &[(label.id, label.source)], Share::ALL)?;
            }
            PageResult::Games(games) => self.add_text(label, games)?,
            PageResult::Print(page) => self.book.push((label, page)),
            PageResult::Sheet(page) => {
                self.sheets.push(Sheet { id: label.id, page, is_cached });
                let held_before = self.held.len();
                self.sheet_places.push(SheetPlace { source: label.source, held_before });
            }
        }
        Ok(())
    }

    fn add_text(&mut self, label: Label, games: Vec<Game>) -> Result<()> {
        if label.is_first_part {
            self.games_in_text = 0;
        }
        let share = Share { offset: self.games_in_text, is_last: label.is_last_part };
        self.games_in_text += games.len();
        if label.is_last_part && self.games_in_text == 0 {
            let advice = "no moves found".into();
            return self.report(Report::Nothing { source: label.source, advice });
        }
        let findings = games.into_iter().map(Finding::Game).collect();
        self.report_findings(findings, &[(label.id, label.source)], share)
    }

    fn close_book(&mut self) -> Result<()> {
        let (labels, pages): (Vec<Label>, Vec<PrintedPage>) = self.book.drain(..).unzip();
        let Some(first) = labels.first() else { return Ok(()) };
        let whole = Source::new(&first.source.file, None);
        log::debug!("{whole}: reading {} pages as one book", pages.len());
        let mut book = match Book::read(self.settings, labels, pages) {
            Ok(book) => book,
            Err(error) => {
                self.report_waiting()?;
                return self.report(Report::failure(whole, &error));
            }
        };
        if let Some(waiting) = &mut self.waiting {
            let apart = waiting.join(self.settings, book);
            self.report_waiting()?;
            let Some(apart) = apart else { return Ok(()) };
            book = apart;
        }
        if book.may_be_half() {
            self.waiting = Some(book);
            return Ok(());
        }
        self.report_book(book)
    }

    fn report_waiting(&mut self) -> Result<()> {
        self.waiting.take().map_or(Ok(()), |book| self.report_book(book))
    }

    fn report_book(&mut self, Book { labels, findings, .. }: Book) -> Result<()> {
        if findings.is_empty() {
            let source = Source::new(&labels[0].source.file, None);
            let advice = "no games or diagrams found".into();
            return self.report(Report::Nothing { source, advice });
        }
        let used: FxHashSet<Source> = findings.iter().flat_map(Finding::sources).cloned().collect();
        let pages: Vec<_> = labels.into_iter().map(|label| (label.id, label.source)).collect();
        self.report_findings(findings, &pages, Share::ALL)?;
        for (_, source) in pages {
            if !used.contains(&source) {
                self.report(Report::UnusedPage { source })?;
            }
        }
        Ok(())
    }

    /// Reports findings as the store has them, with any corrections. `pages` names all their sources.
    fn report_findings(
        &mut self,
        mut findings: Vec<Finding>,
        pages: &[(PageId, Source)],
        share: Share,
    ) -> Result<()> {
        if let Some(store) = self.settings.store {
            findings = store.record(findings, pages, share)?;
        }
        for finding in findings {
            log_letters(&finding);
            self.report(Report::Found(finding.into()))?;
        }
        Ok(())
    }

    fn report(&mut self, report: Report) -> Result<()> {
        if self.sheet_places.is_empty() {
            return (self.sink)(report.into_event());
        }
        self.held.push(report);
        Ok(())
    }

    /// Ends the reading of pages. The scoresheets' games are left to be read and reported.
    pub fn close(mut self) -> Result<(OpenGames<'a>, Held<F>)> {
        self.close_book()?;
        self.report_waiting()?;
        let Self { settings, sink, mut sheets, sheet_places, held, .. } = self;
        let games = sheets.games(settings)?;
        let open = OpenGames { settings, sheets, sheet_places, games };
        Ok((open, Held { sink, reports: held, released: 0 }))
    }
}

/// The scoresheets of a batch, grouped into games that are not read yet.
pub(super) struct OpenGames<'a> {
    settings: &'a Settings<'a>,
    sheets: Sheets,
    sheet_places: Vec<SheetPlace>,
    pub games: Vec<GamePages>,
}

/// A scoresheet's game, and where it stands among the reports.
pub(super) struct PlacedGame {
    held_before: usize,
    /// `None` if a person has removed it from the store.
    finding: Option<Finding>,
}

impl OpenGames<'_> {
    pub fn read(&self, game: &GamePages) -> PlacedGame {
        let place = &self.sheet_places[game.pages[0]];
        let finding = guarded(|| self.sheets.game(self.settings, game))
            .unwrap_or_else(|error| Some(Finding::failure(place.source.clone(), &error)));
        PlacedGame { held_before: place.held_before, finding }
    }
}

/// The reports that have waited for the scoresheets' games.
pub(super) struct Held<F> {
    sink: F,
    reports: SpillVec<Report>,
    released: usize,
}

impl<F: FnMut(Event) -> Result<()>> Held<F> {
    /// Reports a game at its first page. Games must come in order.
    pub fn report(&mut self, PlacedGame { held_before, finding }: PlacedGame) -> Result<()> {
        self.release(held_before)?;
        let Some(game) = finding else { return Ok(()) };
        log_letters(&game);
        (self.sink)(Event::Found(game))
    }

    /// Reports what follows the last game.
    pub fn finish(mut self) -> Result<()> {
        self.release(self.reports.len())
    }

    fn release(&mut self, end: usize) -> Result<()> {
        for index in self.released..end {
            (self.sink)(self.reports.get(index)?.into_event())?;
        }
        self.released = end;
        Ok(())
    }
}

fn log_letters(finding: &Finding) {
    if let Finding::Game(game) = finding
        && let Some(source) = game.sources.first()
    {
        log::debug!("{source}: {} plies read in the language {}", game.moves.len(), game.locale);
    }
}
