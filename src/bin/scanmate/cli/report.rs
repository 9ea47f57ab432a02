//! Tells a person, on standard error, how a run goes and how it went.

use std::io::{self, IsTerminal};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use scanmate::{Event, Finding, Status};

use super::exit::{Exit, say};

/// The bar counts thousandths of a file, so that it moves through a long PDF.
const PARTS: f64 = 1000.0;

pub struct Report {
    bar: ProgressBar,
    is_quiet: bool,
    /// Whether the results themselves leave out their doubts, as bare FENs do.
    lists_doubts: bool,
    files: usize,
    diagrams: usize,
    games: usize,
    to_check: usize,
    empty: usize,
    unreadable: usize,
}

impl Report {
    pub fn new(files: usize, is_quiet: bool, lists_doubts: bool) -> Self {
        let target = if is_quiet || !io::stderr().is_terminal() {
            ProgressDrawTarget::hidden()
        } else {
            ProgressDrawTarget::stderr()
        };
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::with_draw_target(Some((files as f64 * PARTS) as u64), target)
            .with_style(style);
        Self {
            bar,
            is_quiet,
            lists_doubts,
            files,
            diagrams: 0,
            games: 0,
            to_check: 0,
            empty: 0,
            unreadable: 0,
        }
    }

    /// Runs `write` with the bar out of its way.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }

    fn remark(&self, message: String) {
        if !self.is_quiet {
            self.aside(|| say(message));
        }
    }

    pub fn note(&mut self, event: &Event) {
        match event {
            Event::Progress { files, .. } => self.bar.set_position((files * PARTS) as u64),
            Event::Nothing { source, advice, .. } => {
                self.empty += 1;
                self.remark(format!("{source}: {advice}"));
            }
            Event::Found(finding) => {
                let source = finding.sources().first().cloned().unwrap_or_default();
                let (count, reasons) = match finding {
                    Finding::Diagram(diagram) => (&mut self.diagrams, diagram.reasons()),
                    Finding::Game(game) => (&mut self.games, game.reasons()),
                    Finding::Error(failure) => {
                        self.unreadable += 1;
                        return self.aside(|| say(format!("{source}: {}", failure.message)));
                    }
                    _ => return,
                };
                *count += 1;
                if finding.status() == Some(Status::Check) {
                    self.to_check += 1;
                    if self.lists_doubts {
                        self.remark(format!("{source}: check {}", reasons.join("; ")));
                    }
                }
            }
            _ => {}
        }
    }

    /// Prints the summary, and gives the exit status.
    pub fn close(self, is_watched: bool) -> Exit {
        self.bar.finish_and_clear();
        let counted = |count: usize, one: &str, many: &str| {
            (count > 0).then(|| format!("{count} {}", if count == 1 { one } else { many }))
        };
        let found = self.diagrams + self.games;
        let parts = [
            counted(self.diagrams, "diagram", "diagrams"),
            counted(self.games, "game", "games"),
            (found == 0).then(|| "nothing found".into()),
            (found > 0).then(|| {
                counted(self.to_check, "to check", "to check").unwrap_or_else(|| "all sure".into())
            }),
            counted(self.empty, "page without chess", "pages without chess"),
            counted(self.unreadable, "unreadable", "unreadable"),
        ];
        if (is_watched && (self.files > 1 || found > 1))
            || found + self.empty + self.unreadable == 0
        {
            self.remark(parts.into_iter().flatten().collect::<Vec<_>>().join(", "));
        }
        if found > 0 && self.unreadable == 0 { Exit::Success } else { Exit::Failure }
    }
}
