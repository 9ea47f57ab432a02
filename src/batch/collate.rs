//! Gathers pages into findings: a book's pages into its games, and scoresheets into theirs.

use serde::{Deserialize, Serialize};

use super::jobs::{Label, guarded};
use super::{Batch, Event, Kind, ordered};
use crate::batch::spill::SpillVec;
use crate::finding::error::Result;
use crate::finding::{Finding, Source};
use crate::read::book::PrintedPage;
use crate::read::sheet::{self, Pile};
use crate::store::{PageId, PageResult, Sheet};

pub(super) struct Collator<'a, F> {
    batch: &'a Batch<'a>,
    sink: F,
    /// The pages of the book that is being read.
    book: Vec<(Label, PrintedPage)>,
    /// The pages of scoresheets, and where each stands.
    pile: Pile,
    places: Vec<Place>,
    /// Any later page may belong to a scoresheet's game, so what follows one waits for the end.
    held: SpillVec<Outcome>,
}

struct Place {
    label: Label,
    /// Whether the store already had the page as it is.
    is_known: bool,
    /// How many held outcomes come before it.
    after: usize,
}

/// The events that must keep their order.
#[derive(Clone, Serialize, Deserialize)]
enum Outcome {
    Found(Box<Finding>),
    Nothing(Source, String),
}

impl Outcome {
    fn failure(source: Source, error: crate::Error) -> Self {
        Self::Found(Box::new(Finding::failure(source, &error)))
    }

    fn into_event(self) -> Event {
        match self {
            Self::Found(finding) => Event::Found(*finding),
            Self::Nothing(source, advice) => Event::Nothing { source, advice },
        }
    }
}

impl<'a, F: FnMut(Event) -> Result<()>> Collator<'a, F> {
    pub fn new(batch: &'a Batch<'a>, sink: F) -> Self {
        let (book, pile, places, held) = Default::default();
        Self { batch, sink, book, pile, places, held }
    }

    fn emit(&mut self, outcome: Outcome) -> Result<()> {
        if self.places.is_empty() {
            return (self.sink)(outcome.into_event());
        }
        self.held.push(outcome);
        Ok(())
    }

    /// Emits findings as the store has them, with any corrections. `pages` names all their sources.
    fn found(&mut self, findings: Vec<Finding>, pages: &[(PageId, Source)]) -> Result<()> {
        let findings = match self.batch.store {
            Some(store) => store.record(findings, pages)?,
            None => findings,
        };
        findings.into_iter().try_for_each(|finding| self.emit(Outcome::Found(finding.into())))
    }

    pub fn add(&mut self, label: Label, outcome: Option<Result<(PageResult, bool)>>) -> Result<()> {
        // Single pictures in a row are the pages of one book; a document is a book of its own.
        let continues = |(last, _): &(Label, PrintedPage)| {
            last.file == label.file
                || (last.is_alone
                    && label.is_alone
                    && !last.source.file.to_lowercase().ends_with(".pdf")
                    && matches!(outcome, Some(Ok((PageResult::Print(_), _))) | None))
        };
        if !self.book.last().is_none_or(continues) {
            self.close_book()?;
        }
        let (page, done) = ([(label.id.clone(), label.source.clone())], label.done);
        match outcome {
            None => {}
            Some(Err(error)) => self.emit(Outcome::failure(label.source, error))?,
            Some(Ok((PageResult::Nothing(advice), _))) => {
                self.emit(Outcome::Nothing(label.source, advice))?
            }
            Some(Ok((PageResult::Diagrams(diagrams), _))) => {
                self.found(diagrams.into_iter().map(Finding::Diagram).collect(), &page)?
            }
            Some(Ok((PageResult::Games(games), _))) => {
                self.found(games.into_iter().map(Finding::Game).collect(), &page)?
            }
            Some(Ok((PageResult::Print(printed), _))) => self.book.push((label, printed)),
            Some(Ok((PageResult::Sheet(page), is_known))) => {
                self.pile.push(page);
                self.places.push(Place { label, is_known, after: self.held.len() });
            }
        }
        (self.sink)(Event::Progress { files: done })
    }

    fn close_book(&mut self) -> Result<()> {
        let (labels, pages): (Vec<Label>, Vec<PrintedPage>) =
            std::mem::take(&mut self.book).into_iter().unzip();
        let Some(first) = labels.first() else { return Ok(()) };
        let whole = Source::new(&first.source.file, None);
        let Batch { scanner, threads, .. } = *self.batch;
        match guarded(|| Ok(ordered::pool(threads)?.install(|| scanner.book(&pages)))) {
            Ok(findings) if findings.is_empty() => {
                self.emit(Outcome::Nothing(whole, "no games or diagrams found".into()))
            }
            Ok(findings) => self.found(
                findings,
                &labels.into_iter().map(|label| (label.id, label.source)).collect::<Vec<_>>(),
            ),
            Err(error) => self.emit(Outcome::failure(whole, error)),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        self.close_book()?;
        let Self { batch, mut sink, mut pile, places, held, .. } = self;
        let mut ids: Vec<PageId> = places.iter().map(|place| place.label.id.clone()).collect();
        let (all, is_one_game) =
            (Vec::from_iter(0..ids.len()), batch.one_game && batch.kind == Kind::Sheet);
        let games = match batch.store {
            _ if all.is_empty() => return Ok(()),
            _ if is_one_game => vec![all],
            Some(store) => store.group(&mut pile, &mut ids)?,
            None => sheet::into_games(&pile, &all)?,
        };
        let read = |members: &[usize]| {
            let sheet = |&at: &usize| {
                let is_known = places.get(at).is_none_or(|place| place.is_known);
                Ok(Sheet { id: ids[at].clone(), page: pile.page(at)?, is_known })
            };
            let sheets = members.iter().map(sheet).collect::<Result<Vec<_>>>()?;
            match batch.store {
                Some(store) => store.record_sheets(batch.scanner, sheets, is_one_game),
                None => {
                    let pages = sheets.into_iter().map(|sheet| sheet.page).collect();
                    Ok(Finding::Game(batch.scanner.scoresheet(pages)?.game().clone()))
                }
            }
        };
        let solve = |members: Vec<usize>| {
            let Place { label, after, .. } = &places[members[0]];
            let game = guarded(|| read(&members));
            (*after, game.unwrap_or_else(|error| Finding::failure(label.source.clone(), &error)))
        };
        let mut passed = 0;
        ordered::for_each(batch.threads, games.into_iter(), solve, |(after, game)| {
            (std::mem::replace(&mut passed, after)..after)
                .try_for_each(|at| sink(held.get(at)?.into_event()))?;
            sink(Event::Found(game))
        })?;
        (passed..held.len()).try_for_each(|at| sink(held.get(at)?.into_event()))
    }
}
