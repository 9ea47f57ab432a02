//! What the headings of a table of players or pairings stand for.

use shakmaty::Color;

use crate::chess::notation::words;

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Content {
    Name,
    LastName,
    FirstName,
    Rating,
    FideId,
    Title,
    Team,
    Round,
    Board,
    Result,
    Date,
    Event,
    Site,
}

/// The headings of each content, in lower case and without spaces or signs.
const HEADINGS: [(Content, &str); 13] = [
    (
        Content::Name,
        "name player playername fullname spieler teilnehmer nom joueur nombre jugador naam speler \
        nome giocatore jogador nazwiskoimię nazwiskoiimię zawodnik jméno navn namn имя фио игрок",
    ),
    (Content::LastName, "lastname surname familyname nachname apellidos cognome nazwisko фамилия"),
    (Content::FirstName, "firstname givenname forename vorname prénom voornaam imię"),
    (
        Content::Rating,
        "rtg rtgi rating elo eloi fiderating fideelo elofide twz ranking рейт рейтинг",
    ),
    (Content::FideId, "fideid idfide fideno fidenr"),
    (Content::Title, "title titel titre título titolo tytuł звание"),
    (Content::Team, "team club clubcity verein vereinort equipo équipe squadra klub клуб команда"),
    (Content::Round, "round roundno rd rnd runde ronde ronda rond turno runda rodada kolo тур"),
    (
        Content::Board,
        "board boardno bo bd br table tbl brett tisch mesa m tablero taula tauler bord ech éch \
        échiquier sc scacchiera tavolo tab tabuleiro szach до доска стол",
    ),
    (
        Content::Result,
        "result res ergebnis erg resultat résultat resultado risultato ris uitslag wynik výsledek \
        результат",
    ),
    (Content::Date, "date datum fecha data dato дата"),
    (Content::Event, "event tournament turnier torneo tournoi toernooi turniej турнир"),
    (Content::Site, "site venue ort lieu lugar luogo"),
];
/// Words that join a content with its side, as in `Elo des Blancs`.
const JOINERS: [&str; 6] = ["s", "de", "des", "del", "das", "van"];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Column {
    pub content: Content,
    /// Whose it is, in a table of pairings.
    pub side: Option<Color>,
}

impl Content {
    /// What a heading in lower case and without spaces stands for.
    pub fn of(heading: &str) -> Option<Self> {
        let is_listed = |headings: &str| headings.split(' ').any(|known| known == heading);
        HEADINGS.into_iter().find(|(_, headings)| is_listed(headings)).map(|(content, _)| content)
    }

    fn is_personal(self) -> bool {
        use Content::{FideId, FirstName, LastName, Name, Rating, Team, Title};
        matches!(self, Name | LastName | FirstName | Rating | FideId | Title | Team)
    }

    fn is_name(self) -> bool {
        matches!(self, Self::Name | Self::LastName)
    }
}

/// The column of each cell, if `row` is a heading. One side alone may be somebody's surname.
pub(super) fn of_heading(row: &[String]) -> Option<Vec<Option<Column>>> {
    let mut columns: Vec<Option<Column>> = row.iter().map(|heading| column(heading)).collect();
    share_out(&mut columns);
    let names = |side: Option<Color>| {
        columns.iter().flatten().any(|column| column.content.is_name() && column.side == side)
    };
    // A pairing of the players White and Black has a board, a rating or a result.
    let has_number = row.iter().any(|cell| cell.trim().starts_with(|c: char| c.is_ascii_digit()));
    let has_both_sides = names(Some(Color::White)) && names(Some(Color::Black));
    (names(None) || has_both_sides && !has_number).then_some(columns)
}

/// Pairing programs give both sides' columns the same heading, White's first.
fn share_out(columns: &mut [Option<Column>]) {
    let has_sides = columns.iter().flatten().any(|column| column.side.is_some());
    let name_count = columns.iter().flatten().filter(|column| column.content.is_name()).count();
    if !has_sides && name_count != 2 {
        return;
    }
    let first = columns.iter().flatten().find_map(|column| column.side).unwrap_or(Color::White);
    for (content, _) in HEADINGS.into_iter().filter(|(content, _)| content.is_personal()) {
        let unsided = Column { content, side: None };
        let mut alike: Vec<_> =
            columns.iter_mut().flatten().filter(|own| **own == unsided).collect();
        if let [left, right] = &mut alike[..] {
            left.side = Some(first);
            right.side = Some(!first);
        }
    }
}

fn column(heading: &str) -> Option<Column> {
    let mut side = None;
    let mut rest = String::new();
    for word in words::of(&apart(heading)).filter(|word| !JOINERS.contains(&word.as_str())) {
        match words::side(&word) {
            Some(named) => side = Some(named),
            None => rest += &word,
        }
    }
    let content =
        if side.is_some() && rest.is_empty() { Content::Name } else { Content::of(&rest)? };
    (side.is_none() || content.is_personal()).then_some(Column { content, side })
}

/// A heading with a space after a side that is run together with the rest, as in `WhiteElo`.
fn apart(heading: &str) -> String {
    heading.to_lowercase().replace("white", " white ").replace("black", " black ")
}
