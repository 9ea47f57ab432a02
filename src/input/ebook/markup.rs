//! XML and HTML as one kind of tree, of bounded size and depth. Names lose their prefixes.

use encoding_rs::Encoding;
use html5gum::{State, Token, Tokenizer};
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use crate::finding::error::{Error, Result};
use crate::input::encoding::decode_text;

/// What lies deeper than this joins the element at this depth, so that no walk overflows the stack.
const MAX_DEPTH: usize = 100;
/// A word processor's book of a thousand pages has about a million elements and attributes.
const MAX_NODES: usize = 4_000_000;

/// HTML's elements that have no end.
const VOID: [&str; 12] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"];

#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
}

pub(super) enum Node {
    Element(Element),
    Text(String),
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    pub fn elements(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|child| match child {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.elements().find(|child| child.name == name)
    }

    /// The outermost elements of this name below it, in order.
    pub fn all(&self, name: &str) -> Vec<&Self> {
        let mut found = Vec::new();
        for child in self.elements() {
            if child.name == name {
                found.push(child);
            } else {
                found.extend(child.all(name));
            }
        }
        found
    }

    /// Its own text, without that of its elements.
    pub fn text(&self) -> String {
        let texts = self.children.iter().filter_map(|child| match child {
            Node::Text(text) => Some(text.as_str()),
            Node::Element(_) => None,
        });
        texts.collect()
    }
}

struct Tree {
    root: Element,
    /// The elements that have not ended, the outermost first.
    open: Vec<Element>,
    nodes: usize,
}

impl Tree {
    fn new() -> Self {
        Self { root: Element::default(), open: Vec::new(), nodes: 0 }
    }

    fn children(&mut self) -> &mut Vec<Node> {
        &mut self.open.last_mut().unwrap_or(&mut self.root).children
    }

    fn start(&mut self, element: Element, is_empty: bool) -> Result<()> {
        self.nodes += 1 + element.attributes.len();
        if self.nodes > MAX_NODES {
            return Err(Error::TooLarge(format!("it has over {MAX_NODES} elements; split it")));
        }
        if is_empty || self.open.len() == MAX_DEPTH {
            self.children().push(Node::Element(element));
        } else {
            self.open.push(element);
        }
        Ok(())
    }

    fn text(&mut self, text: &str) {
        match self.children().last_mut() {
            Some(Node::Text(last)) => last.push_str(text),
            _ => self.children().push(Node::Text(text.into())),
        }
    }

    /// Ends the innermost element with one of these `names`, unless one of the `barriers` is nearer.
    fn end(&mut self, names: &[&str], barriers: &[&str]) {
        let is_among = |names: &[&str], element: &Element| names.contains(&element.name.as_str());
        let nearest =
            self.open.iter().rposition(|open| is_among(names, open) || is_among(barriers, open));
        if let Some(depth) = nearest.filter(|&depth| is_among(names, &self.open[depth])) {
            self.end_from(depth);
        }
    }

    fn end_from(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(mut element) = self.open.pop()
        {
            element.children.shrink_to_fit();
            self.children().push(Node::Element(element));
        }
    }

    fn finish(mut self) -> Element {
        self.end_from(0);
        self.root
    }
}

fn local(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or_default()
}

/// The tree of an XML file, under a root without a name.
pub(super) fn xml(bytes: &[u8]) -> Result<Element> {
    let damaged =
        |error: quick_xml::Error| Error::Unreadable(format!("its XML is damaged: {error}"));
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let mut reader = quick_xml::Reader::from_str(&text);
    let mut tree = Tree::new();
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) => tree.start(xml_element(&tag), false)?,
            Event::Empty(tag) => tree.start(xml_element(&tag), true)?,
            Event::End(tag) => tree.end(&[local(&tag)], &[]),
            Event::Text(text) => tree.text(&text),
            Event::CData(text) => tree.text(&text),
            Event::GeneralRef(name) => {
                tree.text(
                    &quick_xml::escape::unescape(&format!("&{};", &*name)).unwrap_or_default(),
                );
            }
            Event::Eof if tree.open.is_empty() => return Ok(tree.finish()),
            Event::Eof => return Err(Error::Unreadable("its XML ends early".into())),
            _ => {}
        }
    }
}

fn xml_element(tag: &BytesStart) -> Element {
    let mut attributes = Vec::new();
    for attribute in tag.attributes().with_checks(false).flatten() {
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or_default();
        attributes.push((local(attribute.key.0).into(), value.into_owned()));
    }
    Element { name: local(tag.name().0).into(), attributes, children: Vec::new() }
}

/// The tree of an HTML or XHTML file, under a root without a name.
pub(super) fn html(bytes: &[u8]) -> Result<Element> {
    let text = match declared_encoding(bytes) {
        Some(encoding) if str::from_utf8(bytes).is_err() => encoding.decode(bytes).0.into_owned(),
        _ => decode_text(bytes)?.next().unwrap_or_default(),
    };
    let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut tokens = Tokenizer::new(text.as_str());
    let mut tree = Tree::new();
    while let Some(Ok(token)) = tokens.next() {
        match token {
            Token::StartTag(tag) => {
                let name = local(&string(&tag.name)).to_owned();
                let is_empty = tag.self_closing || VOID.contains(&name.as_str());
                if !is_empty && matches!(name.as_str(), "script" | "style") {
                    tokens.set_state(State::RawText);
                }
                end_implied(&mut tree, &name);
                let attributes = tag.attributes.iter();
                let attributes = attributes
                    .map(|(name, value)| (local(&string(name)).to_owned(), string(value)))
                    .collect();
                tree.start(Element { name, attributes, children: Vec::new() }, is_empty)?;
            }
            Token::EndTag(tag) => tree.end(&[local(&string(&tag.name))], &[]),
            Token::String(text) => tree.text(&string(&text)),
            _ => {}
        }
    }
    Ok(tree.finish())
}

/// HTML lets some elements end where the next of their kind starts.
fn end_implied(tree: &mut Tree, starting: &str) {
    match starting {
        "p" | "div" | "table" | "h1" | "h2" | "h3" | "h4" => tree.end(&["p"], &["td", "div", "li"]),
        "li" => tree.end(&["li"], &["ol", "ul"]),
        "td" | "th" => tree.end(&["td", "th"], &["table"]),
        "tr" => tree.end(&["tr"], &["table"]),
        _ => {}
    }
}

fn declared_encoding(html: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&html[..html.len().min(2048)]).to_ascii_lowercase();
    let (_, rest) = head.split_once("charset=").or_else(|| head.split_once("encoding="))?;
    let label = rest.split(['"', '\'', ' ', '>', '/', ';']).find(|part| !part.is_empty())?;
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
}
