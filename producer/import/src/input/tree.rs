//! Small XML and JSON documents as one kind of tree, since providers send the same metadata as either.

use quick_xml::events::{BytesStart, Event};
use serde_json::Value;

use super::{Input, json};
use crate::error::{ImportError, Result};
use crate::limits::{Limit, MAX_NESTING, clipped};
use crate::value;

/// An element, attribute or JSON value. The items of a JSON list are siblings named after the list.
/// Names match in any letter case, and a path is names joined by dots.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: String,
    text: String,
    children: Vec<Node>,
    is_attribute: bool,
}

/// Stands in for whatever is absent, so that look-ups chain.
pub static ABSENT: Node =
    Node { name: String::new(), text: String::new(), children: Vec::new(), is_attribute: false };

impl Input {
    pub fn tree(&self) -> Result<Node> {
        let text = self.text()?;
        if text.trim_start().starts_with('<') {
            return self.xml_tree(&text);
        }
        let refusal =
            |why| json::limit_behind(&why).map_or_else(|| self.damaged(why), |limit| self.over(limit));
        json::parse(&text).map(Node::from_json).map_err(refusal)
    }

    fn xml_tree(&self, text: &str) -> Result<Node> {
        let mut reader = quick_xml::Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        let (mut parents, mut node) = (Vec::new(), Node::default());
        loop {
            let before = &text.as_bytes()[..(reader.buffer_position() as usize).min(text.len())];
            let damaged = |why: String| {
                let line = memchr::memchr_iter(b'\n', before).count() + 1;
                self.damaged(format!("{} at line {line}", clipped(&why)))
            };
            match reader.read_event().map_err(|why| damaged(why.to_string()))? {
                Event::Start(_) if parents.len() >= MAX_NESTING => return Err(self.over(Limit::Nesting)),
                Event::Start(tag) => {
                    parents.push(std::mem::replace(&mut node, element(&tag).map_err(damaged)?))
                }
                Event::End(_) => {
                    let mut child = std::mem::replace(&mut node, parents.pop().unwrap_or_default());
                    child.text = unescape(&child.text);
                    node.children.push(child);
                }
                Event::Text(text) => node.text += &String::from_utf8_lossy(&text),
                Event::CData(text) => node.text += &String::from_utf8_lossy(&text),
                Event::GeneralRef(name) => node.text += &format!("&{};", String::from_utf8_lossy(&name)),
                // Entities are never expanded, so a value made of one would be misread.
                Event::DocType(text) if memchr::memmem::find(&text, b"<!ENTITY").is_some() => {
                    return Err(self.over(Limit::Entities));
                }
                Event::Eof if parents.is_empty() => return Ok(node),
                Event::Eof => return Err(damaged(format!("it ends inside <{}>", node.name))),
                _ => {}
            }
        }
    }

    fn damaged(&self, why: impl std::fmt::Display) -> ImportError {
        self.unusable(format!("it is damaged ({why}); get a fresh copy"))
    }
}

impl Node {
    pub fn from_json(value: Value) -> Self {
        let mut root = Self::default();
        match value {
            Value::Object(fields) => fields.into_iter().for_each(|(name, value)| root.add_json(&name, value)),
            other => root.add_json("item", other),
        }
        root
    }

    fn add_json(&mut self, name: &str, value: Value) {
        let node = match value {
            Value::Null => return,
            Value::Array(items) => return items.into_iter().for_each(|item| self.add_json(name, item)),
            Value::Object(_) => Self::from_json(value),
            scalar => Self { text: json::scalar_text(scalar), ..Self::default() },
        };
        self.children.push(Self { name: clipped(name).to_owned(), ..node });
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn exists(&self) -> bool {
        !std::ptr::eq(self, &ABSENT)
    }

    pub fn at(&self, path: &str) -> &Node {
        path.split('.')
            .fold(self, |node, name| node.children.iter().find(|child| child.is(name)).unwrap_or(&ABSENT))
    }

    /// The children called `name`.
    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Node> {
        self.children.iter().filter(move |child| child.is(name))
    }

    pub fn elements(&self) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(|child| !child.is_attribute)
    }

    /// The outermost nodes called `name`, at any depth.
    pub fn find_all(&self, name: &str) -> Vec<&Node> {
        let found =
            self.children.iter().map(|child| if child.is(name) { vec![child] } else { child.find_all(name) });
        found.flatten().collect()
    }

    pub fn find(&self, name: &str) -> &Node {
        self.find_all(name).first().copied().unwrap_or(&ABSENT)
    }

    pub fn value(&self) -> &str {
        self.text.trim()
    }

    /// Empty if absent.
    pub fn text(&self, path: &str) -> &str {
        self.at(path).value()
    }

    /// The first of these that is not empty.
    pub fn first_text(&self, paths: &[&str]) -> &str {
        paths.iter().map(|path| self.text(path)).find(|text| !text.is_empty()).unwrap_or_default()
    }

    pub fn number(&self, path: &str) -> Option<f64> {
        value::number(self.text(path))
    }

    pub fn shirt(&self, path: &str) -> Option<u16> {
        value::shirt(self.number(path))
    }

    pub fn point(&self, x: &str, y: &str) -> Option<glam::Vec2> {
        value::pair(self.number(x), self.number(y))
    }

    pub fn full_name(&self, first: &str, last: &str) -> String {
        format!("{} {}", self.text(first), self.text(last)).trim().to_owned()
    }
}

fn element(tag: &BytesStart<'_>) -> Result<Node, String> {
    let name = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut node = Node { name: name(tag.local_name().as_ref()), ..Node::default() };
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|why| why.to_string())?;
        node.children.push(Node {
            name: name(attribute.key.local_name().as_ref()),
            text: unescape(&String::from_utf8_lossy(&attribute.value)),
            children: Vec::new(),
            is_attribute: true,
        });
    }
    Ok(node)
}

/// Twice, because Tracab escapes names twice. A bare `&` stays as it is.
fn unescape(text: &str) -> String {
    let once = |text: &str| quick_xml::escape::unescape(text).map_or_else(|_| text.to_owned(), Into::into);
    value::tidy(clipped(once(&once(text)).trim())).into_owned()
}
