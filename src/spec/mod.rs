//! Loads and checks specs, which are the portable files that users write once for all hosts.

mod adoption;
pub(crate) mod assets;
mod body;
mod check;
mod fence;
mod fields;
mod find;
mod focus;
pub(crate) mod globs;
mod harmless;
mod keys;
mod layers;
mod load;
mod near_miss;
mod overriding;
mod package_names;
mod packages;
mod packs;
mod private;
mod read;
pub(crate) mod references;
mod strays;
mod suspect_values;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use self::adoption::{Adoption, NATIVE_FILES, NOT_SHARED_WITH, NativeFile};
pub(crate) use self::body::SpecBody;
pub(crate) use self::check::misspelt_tools;
pub(crate) use self::fence::{OTHER_HOSTS, segments_for_hosts, split_at_fences, text_for_hosts};
pub(crate) use self::fields::{add_implied_fields, normalise_field, split_tool};
pub(crate) use self::find::{SpecFile, kind_of_file};
pub(crate) use self::focus::Focus;
pub(crate) use self::load::{add_local_layer, load};
pub(crate) use self::overriding::{FROM_PACK_KEY, FromPack};
use self::packages::PackageMember;
pub(crate) use self::packs::{PackContents, PackOrigin, read_pack};
pub(crate) use self::private::HiddenSpecs;
pub(crate) use self::read::{parse, read};
pub(crate) use self::strays::report_all_uncovered_folders;
use crate::base::path::ProjectPath;
use crate::base::value::Map;
use crate::format::Source;
use crate::model::finding::{Finding, Place};
use crate::model::portable::PORTABLE;
use crate::model::{HostId, Kind, Layer};

/// The key that lists the hosts of [`Spec::verbatim_for`].
pub(crate) const VERBATIM_KEY: &str = "verbatim-for";

/// One valid rule, agent, skill, hook or other spec.
#[derive(Clone, Debug)]
pub(crate) struct Spec {
    pub kind: Kind,
    pub layer: Layer,
    /// For a local spec, the shared spec of the same name that it changes.
    pub parent: Option<Box<Spec>>,
    /// The pack that the spec comes from, or whose spec it patches.
    pub pack: Option<Arc<PackOrigin>>,
    pub from_pack: Option<FromPack>,
    /// No other spec of its kind has this name, so for a package's spec it may differ from [`Self::own_name`].
    pub name: String,
    /// This is set for the spec of a package.
    pub member: Option<Box<PackageMember>>,
    pub path: ProjectPath,
    pub source: Arc<Source>,
    /// The portable and the unknown fields, each in its usual spelling and shape.
    pub fields: Map,
    /// The map under each `x-<host>` key.
    pub overrides: Vec<(HostId, Map)>,
    pub filter: TargetFilter,
    pub adoption: Adoption,
    /// The hosts that get the body and the globs as they are written, however they may take them.
    pub verbatim_for: Vec<HostId>,
    pub body: SpecBody,
    /// The other files in a skill's folder.
    pub assets: Vec<ProjectPath>,
}

/// The hosts that a spec is meant for, from its `targets`, `targets-exclude` and `not-shared-with`.
#[derive(Clone, Debug, Default)]
pub(crate) struct TargetFilter {
    /// If this is empty, the spec is meant for every host that is not excepted.
    pub only: Vec<HostId>,
    pub except: Vec<HostId>,
}

impl TargetFilter {
    /// Returns whether the spec is meant for a host.
    pub(crate) fn admits(&self, host: &HostId) -> bool {
        !self.except.contains(host) && (self.only.is_empty() || self.only.contains(host))
    }
}

impl Spec {
    /// Returns where a person would look for the spec: its path, or a note that it is built in.
    pub(crate) fn origin(&self) -> String {
        match (self.layer, &self.pack) {
            (Layer::Builtin, _) => "(built in)".to_owned(),
            (Layer::Pack, Some(pack)) => format!("{} (pack {})", self.path, pack.name),
            (_, Some(pack)) => format!("{} (patches pack {})", self.path, pack.name),
            (_, None) => self.path.to_string(),
        }
    }

    /// Returns the keys of the spec before they were checked, for a spec that is laid over it.
    fn written_keys(&self) -> Map {
        match self.pack.as_ref().and_then(|pack| pack.keys.clone()) {
            Some(keys) => keys,
            None => read::parse(self.kind, &self.source).unwrap_or_default().fields,
        }
    }

    /// Returns the path of an asset from the skill's folder. A skill may have those of the one that it changes.
    pub(crate) fn asset_name<'a>(&self, asset: &'a ProjectPath) -> Option<&'a str> {
        asset
            .strip_folder(&self.path.parent())
            .or_else(|| asset.strip_folder(&self.pack.as_ref()?.original.parent()))
            .or_else(|| self.parent.as_ref()?.asset_name(asset))
    }

    /// Returns the key of a field as the spec's author wrote it, such as `paths` for `globs`.
    pub(crate) fn key_as_written<'a>(&self, key: &'a str) -> &'a str {
        let Some(field) = PORTABLE.field(self.kind, key) else {
            return key;
        };
        let written = field.aliases.iter().find(|alias| self.source.has_key(&key_path(alias)));
        written.map_or(key, String::as_str)
    }

    /// Returns the place of a key, which may be a dotted path with list indexes, such as `terminals.1.name`.
    pub(crate) fn place_of_key(&self, key: &str) -> Place {
        self.source.at_key(&key_path(self.key_as_written(key)))
    }

    /// Returns the place of `item` in the list at a key, or else the place of the key.
    pub(crate) fn place_of_item(&self, key: &str, item: &str) -> Place {
        self.source.at_item(&key_path(self.key_as_written(key)), item)
    }

    /// Returns the range of the item that is just `item`, in the list at a key.
    pub(crate) fn range_of_item(&self, key: &str, item: &str) -> Option<Range<usize>> {
        self.source.range_of_item(&key_path(self.key_as_written(key)), item)
    }

    /// Returns the place of a part of an item, such as the path in a permission rule. If the item is spelled
    /// another way, this is the part's first place from the key onwards, or else the place of the key.
    pub(crate) fn place_of_part(&self, key: &str, item: &str, part: &str) -> Place {
        let place = self.place_of_key(key);
        let key_start = place.span.as_ref().map_or(0, |span| span.range.start);
        let start = self.range_of_item(key, item).map_or(key_start, |range| range.start);
        match self.source.text.get(start..).and_then(|rest| rest.find(part)) {
            Some(offset) => self.source.at_range(start + offset..start + offset + part.len()),
            None => place,
        }
    }

    /// Marks a finding as being about this spec. If it has no place, it is about the whole file.
    pub(crate) fn attribute_finding(&self, mut finding: Finding) -> Finding {
        // A host's finding often asks for an edit of the spec.
        if self.layer == Layer::Pack && finding.host.is_some() && finding.spec.is_none() {
            let advice = "a pack's spec is changed by one of its name with `from-pack: patch`";
            finding.help = finding.help.map(|help| format!("{help}; {advice}").into());
        }
        let place = finding.place.unwrap_or_else(|| self.source.at_range(0..0));
        Finding { spec: Some((self.kind, self.name.as_str().into())), place: Some(place), ..finding }
    }
}

fn key_path(dotted: &str) -> Vec<&str> {
    dotted.split('.').collect()
}
