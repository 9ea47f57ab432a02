//! The files of `web/page`, which are compiled in.

use crate::shell::review::reply::Reply;

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../web/page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "index.html" "style.css" "main.js" "launch.js" "routes.js" "server.js"
    "dom.js" "geometry.js" "squares.js" "state.js" "tree.js" "list.js"
    "commands/diagram.js" "commands/drafts.js" "commands/entries.js" "commands/files.js"
    "commands/game.js" "commands/keys.js" "commands/pages.js" "commands/queue.js"
    "views/app.js" "views/board.js" "views/close-up.js" "views/controls.js" "views/diagram.js"
    "views/dialogs.js" "views/game.js" "views/heading.js" "views/moves.js" "views/page.js"
    "views/pieces.js" "views/round.js" "views/sidebar.js" "views/tags.js" "views/viewer.js"
];

/// The file at `path`, which has no leading slash.
pub fn file(path: &str) -> Option<Reply> {
    let path = if path.is_empty() { "index.html" } else { path };
    let (_, text) = FILES.iter().find(|(known, _)| *known == path)?;
    let kind = path.rsplit('.').next()?.replace("js", "javascript");
    Some(Reply::new(&format!("text/{kind}; charset=utf-8"), *text))
}
