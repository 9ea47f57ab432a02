//! Gathers pages into findings: a book's pages into its games, and scoresheets into theirs.

use super::jobs::{Label, guarded};
use super::route::Seen;
use super::{Batch, Event, Kind, ordered};
use crate::book::PrintedPage;
use crate::error::Result;
use crate::finding::{Finding, Source};
use crate::sheet::{self, SheetPage};
use crate::store::{PageId, Sheet};

pub(super) struct Collator<'a, F> {
    batch: &'a Batch<'a>,
    sink: F,
    /// The pages of the book that is being read.
    book: Vec<(Label, PrintedPage)>,
    sheets: Vec<(usize, Sheet)>,
    /// Any later page may belong to a scoresheet's game, so what follows one waits for the end.
    held: Vec<Event>,
}

impl<'a, F: FnMut(Event) -> Result<()>> Collator<'a, F> {
    pub fn new(batch: &'a Batch<'a>, sink: F) -> Self {
        Self { batch, sink, book: Vec::new(), sheets: Vec::new(), held: Vec::new() }
    }

    fn emit(&mut self, event: Event) -> Result<()> {
        if self.sheets.is_empty() {
            return (self.sink)(event);
        }
        self.held.push(event);
        Ok(())
    }

    /// Emits findings as the store has them, with any corrections. `pages` names all their sources.
    fn found(&mut self, findings: Vec<Finding>, pages: &[(PageId, Source)]) -> Result<()> {
        let findings = match self.batch.store {
            Some(store) => store.record(findings, pages)?,
            None => findings,
        };
        findings.into_iter().try_for_each(|finding| self.emit(Event::Found(finding)))
    }

    pub fn add(&mut self, label: Label, outcome: Option<Result<(Seen, bool)>>) -> Result<()> {
        // Single pictures in a row are the pages of one book; a document is a book of its own.
        let continues = |(last, _): &(Label, PrintedPage)| {
            last.file == label.file
                || (last.is_alone
                    && label.is_alone
                    && !last.source.file.to_lowercase().ends_with(".pdf")
                    && matches!(outcome, Some(Ok((Seen::Print(_), _))) | None))
        };
        if !self.book.last().is_none_or(continues) {
            self.close_book()?;
        }
        let (page, done) = ([(label.id.clone(), label.source.clone())], label.done);
        match outcome {
            None => {}
            Some(Err(error)) => self.emit(Event::Found(Finding::failure(label.source, error)))?,
            Some(Ok((Seen::Nothing(advice), _))) => {
                self.emit(Event::Nothing { source: label.source, advice })?
            }
            Some(Ok((Seen::Diagrams(diagrams), _))) => {
                self.found(diagrams.into_iter().map(Finding::Diagram).collect(), &page)?
            }
            Some(Ok((Seen::Games(games), _))) => {
                self.found(games.into_iter().map(Finding::Game).collect(), &page)?
            }
            Some(Ok((Seen::Print(printed), _))) => self.book.push((label, printed)),
            Some(Ok((Seen::Sheet(page), is_known))) => {
                self.sheets.push((self.held.len(), Sheet { id: label.id, page, is_known }))
            }
        }
        (self.sink)(Event::Progress { files: done })
    }

    fn close_book(&mut self) -> Result<()> {
        let (labels, pages): (Vec<Label>, Vec<PrintedPage>) =
            std::mem::take(&mut self.book).into_iter().unzip();
        let Some(first) = labels.first() else { return Ok(()) };
        let whole = Source::new(&first.source.file, None);
        match guarded(|| Ok(self.batch.scanner.book(&pages))) {
            Ok(findings) if findings.is_empty() => self.emit(Event::Nothing {
                source: whole,
                advice: "no games or diagrams found".into(),
            }),
            Ok(findings) => self.found(
                findings,
                &labels.into_iter().map(|label| (label.id, label.source)).collect::<Vec<_>>(),
            ),
            Err(error) => self.emit(Event::Found(Finding::failure(whole, error))),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        self.close_book()?;
        let Self { batch, mut sink, sheets, held, .. } = self;
        let (places, mut sheets): (Vec<usize>, Vec<Sheet>) = sheets.into_iter().unzip();
        let games = match batch.store {
            _ if sheets.is_empty() => Vec::new(),
            _ if batch.one_game && batch.kind == Kind::Sheet => vec![(0..sheets.len()).collect()],
            Some(store) => store.group(&mut sheets)?,
            None => sheet::into_games(&sheets.iter().map(|sheet| &sheet.page).collect::<Vec<_>>()),
        };
        let solve = |members: Vec<usize>| {
            let own: Vec<&Sheet> = members.iter().map(|&at| &sheets[at]).collect();
            let game = guarded(|| match batch.store {
                Some(store) => store.record_sheets(batch.scanner, &own),
                None => Ok(Finding::Game(
                    batch
                        .scanner
                        .scoresheet(
                            own.iter().map(|sheet| sheet.page.clone()).collect::<Vec<SheetPage>>(),
                        )?
                        .game()
                        .clone(),
                )),
            });
            (
                places[members[0]],
                game.unwrap_or_else(|error| Finding::failure(own[0].page.source.clone(), error)),
            )
        };
        let (mut held, mut passed) = (held.into_iter(), 0);
        ordered::for_each(batch.threads, games.into_iter(), solve, |(place, game)| {
            held.by_ref()
                .take(place - std::mem::replace(&mut passed, place))
                .try_for_each(&mut sink)?;
            sink(Event::Found(game))
        })?;
        held.try_for_each(sink)
    }
}
