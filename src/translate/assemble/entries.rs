//! Our entries in a structured file.

use indexmap::IndexMap;

use super::{Builder, collision, origin};
use crate::finding::Fallible;
use crate::format::Format;
use crate::table::HostId;
use crate::translate::artifact::{Content, Entry};
use crate::translate::entries;
use crate::translate::piece::{Part, Piece};
use crate::value;

impl Builder<'_, '_> {
    pub fn entries(&mut self) -> Fallible<Content> {
        let format = self.pieces.first().map_or(Format::Json, |piece| piece.format());
        // A list item is known by its value, and anything else by its keys.
        let mut by_address: IndexMap<_, Vec<(&Piece, &Entry)>> = IndexMap::new();
        for piece in self.pieces.clone() {
            if let Part::Entry(entry) = &piece.part {
                by_address
                    .entry((&entry.keys, entry.list.as_ref().map(|_| &entry.value), entry.is_scaffold))
                    .or_default()
                    .push((piece, entry));
            }
        }
        let mut entries = Vec::new();
        for same_place in by_address.values() {
            let Some(&(first, entry)) = same_place.first() else { continue };
            let pieces: Vec<&Piece> = same_place.iter().map(|(piece, _)| *piece).collect();
            let mut hosts: Vec<HostId> = pieces.iter().map(|piece| piece.host.id.clone()).collect();
            hosts.dedup();
            let is_one_spec =
                hosts.len() == pieces.len() && pieces.iter().all(|piece| origin(piece) == origin(first));
            let live: Vec<&Entry> =
                same_place.iter().filter(|(piece, _)| !piece.held).map(|(_, entry)| *entry).collect();
            let layered = entries::layered(&live).filter(|_| entry.list.is_none());
            let value = match same_place.iter().find(|(_, other)| !value::same(&other.value, &entry.value)) {
                None => entry.value.clone(),
                Some(_) if layered.is_some() || live.is_empty() => layered.unwrap_or_default(),
                Some(_) if is_one_spec && entry.value.is_object() => self.agreed_fields(&pieces).into(),
                Some((other, _)) => {
                    return Err(collision(
                        first,
                        other,
                        &format!("`{}` in `{}`", entry.keys.join("."), self.path),
                    )
                    .into());
                }
            };
            entries.push(Entry {
                value,
                hosts,
                held: pieces.iter().all(|piece| piece.held),
                ..entry.clone()
            });
        }
        entries::order(&mut entries);
        Ok(Content::Entries { entries, format })
    }
}
