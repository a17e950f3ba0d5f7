//! Finds tables by name, and merges each with its parent and the project's patch.

use std::collections::BTreeMap;

use super::{FORMAT, HostId, Release, Table, Target};
use crate::finding::{Code, Fallible, Finding, OrReport, Place};
use crate::format::{Source, yaml};
use crate::path::ProjectPath;
use crate::portable::PORTABLE;
use crate::tree::Tree;
use crate::value::{self, Map, Value};
use crate::{embedded, schema, suggest};

/// Keys that say which table this is, and that a child does not take from its parent.
const OWN_KEYS: [&str; 5] = ["aliases", "group", "detect", "abstract", "releases"];
const MAX_DEPTH: usize = 16;

pub struct Catalog {
    listings: BTreeMap<String, Listing>,
}

#[derive(Default)]
struct Listing {
    built_in: Option<&'static str>,
    patch: Option<(Source, Map)>,
    aliases: Vec<String>,
    group: Vec<String>,
    /// Holds parts for other tables, and is no host.
    is_abstract: bool,
}

impl Listing {
    fn introduce(&mut self, keys: &Map) {
        for (key, list) in [("aliases", &mut self.aliases), ("group", &mut self.group)] {
            if let Some(names) = keys.get(key) {
                *list = value::strings(Some(names));
            }
        }
        self.is_abstract = keys.get("abstract").map_or(self.is_abstract, |flag| flag == true);
    }
}

impl Catalog {
    pub fn built_in() -> Self {
        let mut listings = BTreeMap::<String, Listing>::new();
        for file in embedded::MAPPINGS.files() {
            let name = file
                .path()
                .to_str()
                .and_then(|name| name.strip_suffix(".yaml"))
                .filter(|name| *name != "portable");
            let (Some(name), Some(text)) = (name, file.contents_utf8()) else { continue };
            // A table is parsed whole only if its host is enabled. These keys each stand on one line.
            let is_introduction =
                |line: &&str| ["aliases:", "group:", "abstract:"].iter().any(|key| line.starts_with(key));
            let introduction: String = text.split_inclusive('\n').filter(is_introduction).collect();
            let listing = listings.entry(name.to_owned()).or_default();
            listing.built_in = Some(text);
            listing.introduce(&yaml::parse_map(&introduction).unwrap_or_default());
        }
        Self { listings }
    }

    /// The built-in tables, and the project's own.
    pub fn load(tree: &Tree, findings: &mut Vec<Finding>) -> Self {
        let mut catalog = Self::built_in();
        let folder = ProjectPath::fixed(".hostmap/mappings");
        let listed = tree.list(&folder);
        findings.extend(
            listed
                .skipped
                .iter()
                .map(|(path, why)| Finding::error(Code::NotLoaded, format!("`{path}` {why}")).at(path)),
        );
        for path in listed
            .files
            .iter()
            .filter(|path| path.parent() == folder && matches!(path.extension().as_str(), "yaml" | "yml"))
        {
            if let Some(source) = tree.source(path).or_report(findings).flatten() {
                catalog.add(path.stem(), source).or_report(findings);
            }
        }
        catalog
    }

    /// Adds a table of the project's, or its patch to the built-in one of that name.
    pub fn add(&mut self, name: &str, source: Source) -> Fallible<HostId> {
        let keys = read_patch(name, &source)?;
        let listing = self.listings.entry(name.to_owned()).or_default();
        listing.introduce(&keys);
        listing.patch = Some((source, keys));
        Ok(HostId::new(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.listings.contains_key(name) || self.named(name).is_some()
    }

    /// Every host and group, without aliases.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.listings.iter().filter(|(_, listing)| !listing.is_abstract).map(|(name, _)| name.as_str())
    }

    pub fn hosts(&self) -> impl Iterator<Item = HostId> {
        self.listings
            .iter()
            .filter(|(_, listing)| !listing.is_abstract && listing.group.is_empty())
            .map(|(name, _)| HostId::new(name))
    }

    /// The hosts that have files in a folder.
    pub fn detect(&self, tree: &Tree) -> Vec<HostId> {
        let exists = |path: &String| ProjectPath::new(path).is_ok_and(|path| tree.exists(&path));
        self.hosts()
            .filter(|host| {
                self.table(&host.clone().into()).is_ok_and(|table| table.detect.iter().any(exists))
            })
            .collect()
    }

    fn named(&self, name: &str) -> Option<(&String, &Listing)> {
        let aliased =
            || self.listings.iter().find(|(_, listing)| listing.aliases.iter().any(|alias| alias == name));
        self.listings.get_key_value(name).or_else(aliased).filter(|(_, listing)| !listing.is_abstract)
    }

    /// The hosts that a name, an alias or a group stands for.
    pub fn expand(&self, name: &str) -> Option<Vec<HostId>> {
        let (name, listing) = self.named(name.split('@').next()?)?;
        let members = if listing.group.is_empty() { std::slice::from_ref(name) } else { &listing.group };
        members.iter().map(|member| self.named(member).map(|(name, _)| HostId::new(name))).collect()
    }

    /// A map by host, under each host's own name. A host's own key wins over its group's.
    pub fn rekey(&self, by_host: &Map) -> Map {
        let mut rekeyed = Map::new();
        for (name, value) in by_host {
            match self.expand(name).as_deref() {
                Some([host]) => drop(rekeyed.insert(host.to_string(), value.clone())),
                Some(group) => {
                    for host in group {
                        rekeyed.entry(host.as_str()).or_insert_with(|| value.clone());
                    }
                }
                None => drop(rekeyed.insert(name.clone(), value.clone())),
            }
        }
        rekeyed
    }

    pub fn unknown(&self, name: &str) -> Finding {
        Finding::error(Code::UnknownHost, format!("unknown host `{name}`"))
            .help(suggest::help(name, self.names()))
    }

    /// For a spec that names a host with no table, which harms nobody unless it is a typo.
    pub fn mention_of_unknown(&self, name: &str) -> Finding {
        let is_real = PORTABLE.legacy_targets.iter().any(|real| real == name);
        let message = format!("there is no table for `{name}`");
        match suggest::nearest(name, self.names()) {
            _ if is_real => {
                Finding::note(Code::UnknownHost, message).help("the parts that are meant for it are not used")
            }
            Some(meant) => {
                Finding::warning(Code::UnknownHost, message).help(format!("did you mean `{meant}`?"))
            }
            None => Finding::warning(Code::UnknownHost, message)
                .help(format!("remove it, or add `.hostmap/mappings/{name}.yaml`")),
        }
    }

    /// The hosts that `name` or `name@release` stands for.
    pub fn targets(&self, text: &str) -> Fallible<Vec<Target>> {
        let (name, release) =
            text.split_once('@').map_or((text, None), |(name, release)| (name, Some(release)));
        let hosts = self.expand(name).ok_or_else(|| self.unknown(name))?;
        let invalid = || {
            Finding::error(Code::UnknownHost, format!("`{text}` does not name a release"))
                .help(format!("write it in numbers, as in `{name}@1.2.3`"))
        };
        let release = release
            .filter(|release| *release != "latest")
            .map(|release| Release::parse(release).ok_or_else(invalid))
            .transpose()?;
        Ok(hosts.into_iter().map(|host| Target { host, release: release.clone() }).collect())
    }

    /// A table's keys after all its patches, and the project's files among those.
    pub fn keys(&self, target: &Target) -> Fallible<(Map, Vec<&Source>)> {
        let mut patches = Vec::new();
        Ok((self.merged(target.host.as_str(), target.release.as_ref(), &mut patches, 0)?, patches))
    }

    pub fn is_own(&self, host: &HostId) -> bool {
        self.listings.get(host.as_str()).is_some_and(|listing| listing.patch.is_some())
    }

    /// Where a key of a table is written.
    pub fn locate(&self, host: &HostId, keys: &[String]) -> Place {
        self.place(
            host,
            &self.keys(&host.clone().into()).map(|(_, patches)| patches).unwrap_or_default(),
            keys,
        )
    }

    pub fn table(&self, target: &Target) -> Result<Table, Vec<Finding>> {
        let host = &target.host;
        let (keys, patches) = self.keys(target).map_err(|finding| vec![*finding])?;
        let keys = Value::from(keys);
        let invalid = |path: &[String], message: String, help: &str| {
            Finding::error(Code::InvalidTable, format!("the table for {host}: {message}"))
                .at(self.place(host, &patches, path))
                .help(help)
        };
        // The tests validate the built-in tables.
        if !patches.is_empty() {
            let violations = schema::check("table", &keys);
            if !violations.is_empty() {
                return Err(violations
                    .into_iter()
                    .map(|fault| invalid(&fault.keys, fault.message, &fault.help))
                    .collect());
            }
        }
        serde_path_to_error::deserialize(&keys).map_err(|error| {
            let path: Vec<String> = error.path().iter().map(ToString::to_string).collect();
            vec![invalid(
                &path,
                format!("`{}` is wrong: {}", error.path(), error.inner()),
                "see docs/table-language.md",
            )]
        })
    }

    /// The patch that holds most of a key path, or else the built-in table.
    fn place(&self, host: &HostId, patches: &[&Source], keys: &[String]) -> Place {
        let text = self.listings.get(host.as_str()).and_then(|listing| listing.built_in).unwrap_or_default();
        let built_in = Source::new(format!("mappings/{host}.yaml"), text);
        let best = [&built_in]
            .into_iter()
            .chain(patches.iter().copied())
            .max_by_key(|source| source.find_key(keys).1);
        best.unwrap_or(&built_in).at_key(keys)
    }

    /// A table as one map: its parent, then the built-in text, then the project's patch.
    fn merged<'a>(
        &'a self,
        name: &str,
        release: Option<&Release>,
        patches: &mut Vec<&'a Source>,
        depth: usize,
    ) -> Fallible<Map> {
        let fault = |patches: &[&Source], key: &str, message: String| {
            let finding = Finding::error(Code::InvalidTable, message).at(self.place(
                &HostId::new(name),
                patches,
                &[key.to_owned()],
            ));
            Box::new(finding.help(suggest::help(name, self.listings.keys().map(String::as_str))))
        };
        let Some(listing) = self.listings.get(name).or_else(|| Some(self.named(name)?.1)) else {
            return Err(fault(patches, "extends", format!("there is no table `{name}` to build on")));
        };
        if depth > MAX_DEPTH {
            return Err(fault(patches, "extends", format!("the table `{name}` builds on itself")));
        }
        let built_in = listing
            .built_in
            .map(|text| yaml::parse(&Source::new(format!("mappings/{name}.yaml"), text)))
            .transpose()?;
        patches.extend(listing.patch.as_ref().map(|(source, _)| source));
        let layers: Vec<&Map> = built_in.iter().chain(listing.patch.as_ref().map(|(_, keys)| keys)).collect();
        let mut keys = Map::new();
        let parent = layers
            .iter()
            .rev()
            .find_map(|layer| layer.get("extends")?.as_str())
            .filter(|parent| *parent != name);
        if let Some(parent) = parent {
            keys = self.merged(parent, None, patches, depth + 1)?;
            keys.retain(|key, _| !OWN_KEYS.contains(&key.as_str()));
        }
        for layer in layers {
            for patch in
                [layer].into_iter().chain(release.into_iter().flat_map(|release| release.patches(layer)))
            {
                let patch = self.with_likes(patch, &keys, patches, depth)?;
                value::merge(&mut keys, &patch);
            }
            keys.shift_remove("why");
        }
        Ok(keys)
    }

    /// Replaces each route's `like: route` or `like: table.route` with the keys of that route.
    fn with_likes<'a>(
        &'a self,
        layer: &Map,
        below: &Map,
        patches: &mut Vec<&'a Source>,
        depth: usize,
    ) -> Fallible<Map> {
        let mut layer = layer.clone();
        let mut others = BTreeMap::new();
        let names: Vec<String> =
            layer.get("routes").and_then(Value::as_object).into_iter().flat_map(Map::keys).cloned().collect();
        for name in names {
            let Some(own) = value::get(&layer, &["routes", &name]).and_then(Value::as_object) else {
                continue;
            };
            let Some(like) = own.get("like").and_then(Value::as_str) else { continue };
            let model = match like.split_once('.') {
                Some((table, route)) => {
                    if !others.contains_key(table) {
                        others.insert(table.to_owned(), self.merged(table, None, patches, depth + 1)?);
                    }
                    others.get(table).and_then(|keys| value::get(keys, &["routes", route]))
                }
                None => [below, &layer].into_iter().find_map(|keys| value::get(keys, &["routes", like])),
            };
            let Some(mut route) = model.and_then(Value::as_object).cloned() else {
                let place = self.place(
                    &HostId::new(&name),
                    patches,
                    &["routes".to_owned(), name.clone(), "like".to_owned()],
                );
                let finding =
                    Finding::error(Code::InvalidTable, format!("there is no route `{like}`")).at(place);
                return Err(finding.help("name an earlier route of this table, or `table.route`").into());
            };
            value::merge(&mut route, own);
            route.shift_remove("like");
            value::set(&mut layer, &["routes", &name], route.into());
        }
        Ok(layer)
    }
}

fn read_patch(name: &str, source: &Source) -> Fallible<Map> {
    let keys = yaml::parse(source)?;
    let fault = |key: &str, message: String, help: &str| {
        Finding::error(Code::InvalidTable, message).at(source.at_key(&[key])).help(help)
    };
    if let Some(format) = keys.get("format").and_then(Value::as_u64).filter(|format| *format > FORMAT) {
        let message = format!("this table is in format {format}, and this hostmap reads format {FORMAT}");
        return Err(fault("format", message, "upgrade hostmap").into());
    }
    if keys.contains_key("runtime") {
        return Err(fault("runtime", "a project's table cannot set `runtime`".to_owned(), "remove it").into());
    }
    let is_name = |name: &str| {
        name != "portable" && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
    };
    if keys.get("host").is_some_and(|host| host != name) || !is_name(name) {
        let help = "name the file after its `host`, in letters, digits and hyphens";
        return Err(
            fault("host", format!("`{}` is not the file name for this table", source.name), help).into()
        );
    }
    Ok(keys)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_tables_fit_the_schema_and_load() {
        let catalog = Catalog::built_in();
        assert!(catalog.hosts().count() >= 4);
        for (name, listing) in &catalog.listings {
            let keys = catalog.merged(name, None, &mut Vec::new(), 0).unwrap();
            assert_eq!(listing.aliases, value::strings(keys.get("aliases")), "{name}");
            let faults: Vec<String> = schema::check("table", &keys.into())
                .iter()
                .map(|fault| format!("{:?}: {}", fault.keys, fault.message))
                .collect();
            assert_eq!(faults, [""; 0], "{name}");
            catalog.table(&HostId::new(name).into()).unwrap();
        }
    }
}
