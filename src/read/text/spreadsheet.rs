//! Tables of moves as a spreadsheet saves them: `12,Nf3,Nc6` or `"12.";"Nf3";"Nc6"`.

/// A move with its signs is no longer than this.
const LONGEST_CELL: usize = 12;

/// Puts spaces in place of the separators and quotes in each row of moves.
pub(super) fn blank_separators(text: &mut [char]) {
    for line in text.split_mut(|&symbol| symbol == '\n').filter(|line| is_row(line)) {
        for symbol in line.iter_mut().filter(|symbol| matches!(symbol, ',' | ';' | '"')) {
            *symbol = ' ';
        }
    }
}

/// Whether a line is a move number and two cells of one short word each. The last may be empty.
fn is_row(line: &[char]) -> bool {
    let is_padding = |symbol: char| matches!(symbol, '"' | ' ');
    if !line.iter().any(|symbol| matches!(symbol, ',' | ';'))
        || !line.iter().find(|&&symbol| !is_padding(symbol)).is_some_and(char::is_ascii_digit)
    {
        return false;
    }
    let line = String::from_iter(line);
    let cells: Vec<&str> =
        line.split([',', ';']).map(|cell| cell.trim_matches(is_padding)).collect();
    let [number, white, black] = cells[..] else { return false };
    let is_move = |cell: &str| cell.chars().count() <= LONGEST_CELL && !cell.contains(' ');
    number.trim_end_matches('.').parse::<u16>().is_ok() && is_move(white) && is_move(black)
}
