//! Which targets of which packages Cargo is asked about.

use std::path::Path;

use cargo_metadata::Package;

use crate::cargo::folder_of;
use crate::package_id::spec_of;
use crate::units::{Kind, Target};
use crate::{Cargo, LoadNotice, Options, Targets, manifest, package_spec};

/// Some targets of some members.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selection {
    /// As `--package` takes them.
    pub(crate) packages: Vec<String>,
    /// Such as `--examples`. None means libraries and binaries.
    pub(crate) target_flags: Vec<String>,
    /// Those that the targets require, beyond the user's.
    pub(crate) features: Vec<String>,
    /// The targets are compiled with `cfg(test)`.
    pub is_test: bool,
    /// What is wanted is not the targets, but their build script.
    pub is_build_script: bool,
}

impl Selection {
    /// The one whose unit graph this one needs.
    pub fn without_build_script(&self) -> Selection {
        Selection { is_build_script: false, ..self.clone() }
    }

    pub(crate) fn args(&self, options: &Options) -> Vec<String> {
        let packages = self.packages.iter().map(|spec| format!("--package={spec}"));
        let features = self.features.iter().map(|feature| format!("--features={feature}"));
        // Only the profile gives `cfg(test)` to a target that is no test or benchmark.
        let are_tests = self.target_flags.iter().any(|flag| flag.starts_with("--test") || flag.starts_with("--bench"));
        let chosen = options.profile.as_deref().filter(|_| are_tests || !self.is_test);
        let profile = chosen.or(self.is_test.then_some("test")).map(|name| format!("--profile={name}"));
        packages.chain(self.target_flags.iter().cloned()).chain(features).chain(profile).collect()
    }

    pub(crate) fn covers(&self, target: &Target) -> bool {
        let has = |flag: &str| self.target_flags.iter().any(|it| it == flag);
        let by_default = self.target_flags.is_empty() || has("--tests");
        self.target_flags == target.flags() && target.kind() != Kind::BuildScript
            || match target.kind() {
                Kind::Lib | Kind::ProcMacro | Kind::Bin => by_default,
                Kind::Example => has("--examples"),
                Kind::Test => has("--tests"),
                Kind::Bench => has("--benches"),
                Kind::BuildScript => false,
            }
    }
}

impl Cargo {
    /// What opening `path` selects. Cargo does not say which of its units have `cfg(test)`, so those are selected
    /// separately. They come first.
    pub fn opened_selections(&self, path: &Path, options: &Options) -> Vec<Selection> {
        let Targets { lib, bins, examples, tests, benches } = options.targets;
        let named = |flag: &str, names: &[String]| Vec::from_iter(names.iter().map(|name| format!("{flag}={name}")));
        let all = |flag: &str, is_wanted: bool| Vec::from_iter(is_wanted.then(|| flag.to_owned()));
        let kinds = [
            ([all("--tests", tests), named("--test", &options.named_tests)].concat(), true),
            ([all("--lib", lib), all("--bins", bins), named("--bin", &options.named_bins)].concat(), false),
            ([all("--examples", examples), named("--example", &options.named_examples)].concat(), false),
            ([all("--benches", benches), named("--bench", &options.named_benches)].concat(), true),
        ];
        let mut kinds = Vec::from_iter(kinds.into_iter().filter(|(flags, _)| !flags.is_empty()));
        if kinds.is_empty() {
            kinds.push((Vec::new(), false));
        }
        // `--lib` is an error where there is no library, and no flag means both.
        kinds.iter_mut().filter(|(flags, _)| flags == &["--lib", "--bins"]).for_each(|(flags, _)| flags.clear());

        let specs = |members: Vec<&Package>| Vec::from_iter(members.into_iter().map(spec_of));
        let [mut first, others] = self.selected_members(path, options).map(specs);
        // Cargo also finds a dependency by its name, or else says that there is none.
        first.extend(self.naming_no_member(&options.packages).filter(|_| !options.whole_workspace).cloned());
        let groups = [Some(first), Some(others).filter(|others| !others.is_empty())];
        let of_kind = |(target_flags, is_test): (Vec<String>, bool)| {
            let is_test = is_test || options.profile.as_deref() == Some("test");
            let selection = Selection { target_flags, is_test, ..Selection::default() };
            groups.iter().flatten().map(move |packages| Selection { packages: packages.clone(), ..selection.clone() })
        };
        kinds.into_iter().flat_map(of_kind).collect()
    }

    /// Those that Cargo would select, and [the others](Options::other_members). For a path that is not where the
    /// manifest is, the members below it, or else the one around it.
    pub(crate) fn selected_members(&self, path: &Path, options: &Options) -> [Vec<&Package>; 2] {
        let matching =
            |is_wanted: &dyn Fn(&Package) -> bool| self.members().iter().filter(|it| is_wanted(it)).collect();
        let is_in = |specs: &[String], member: &Package| specs.iter().any(|spec| package_spec::matches(spec, member));
        if options.whole_workspace {
            return [matching(&|member| !is_in(&options.excluded_packages, member)), Vec::new()];
        }
        if !options.packages.is_empty() {
            return [matching(&|member| is_in(&options.packages, member)), Vec::new()];
        }
        let folder = if path.ends_with(manifest::NAME) { self.folder() } else { path };
        let mut below: Vec<_> = matching(&|member| folder_of(member).starts_with(folder));
        if folder == self.folder() && !self.default_members.is_empty() {
            below.retain(|member| options.other_members && !self.default_members.contains(&member.id));
            return [matching(&|member| self.default_members.contains(&member.id)), below];
        }
        if below.is_empty() {
            below = self.member_around(path).map_or_else(|| matching(&|_| true), |member| vec![member]);
        }
        [below, Vec::new()]
    }

    /// What Cargo would say of the flags that go with `--workspace`, which it is never given.
    pub(crate) fn faults_of_selection(&self, path: &Path, options: &Options) -> Vec<LoadNotice> {
        let missing = |flag: &str, spec: &String| format!("`{flag} {spec}` matches no member of the workspace");
        let help = "correct its name, or leave it out";
        let excluded = self.naming_no_member(&options.excluded_packages);
        let mut notices = Vec::from_iter(excluded.map(|spec| LoadNotice::warning(missing("--exclude", spec), help)));
        if options.whole_workspace && options.excluded_packages.is_empty() {
            let named = self.naming_no_member(&options.packages);
            notices.extend(named.map(|spec| LoadNotice::error(missing("--package", spec), help)));
        } else if options.whole_workspace && self.selected_members(path, options).concat().is_empty() {
            notices.push(LoadNotice::error("`--exclude` leaves no package to check", "exclude fewer members"));
        }
        notices
    }

    fn naming_no_member<'s>(&self, specs: &'s [String]) -> impl Iterator<Item = &'s String> {
        specs.iter().filter(|spec| !self.members().iter().any(|member| package_spec::matches(spec, member)))
    }

    /// The selections whose targets may include a file, the cheapest and likeliest first.
    pub fn selections_for(&self, path: &Path, opened: &[Selection], wants_tests: bool) -> Vec<Selection> {
        let Some(member) = self.member_around(path) else {
            let is_package = manifest::nearest(path).is_some();
            return opened.iter().filter(|_| is_package).cloned().collect();
        };
        let own = Selection { packages: vec![spec_of(member)], ..Selection::default() };
        let with_flags = |target_flags: Vec<String>, is_test| Selection { target_flags, is_test, ..own.clone() };
        let of_target = |target: &cargo_metadata::Target| {
            let kind = Target::of(target).kind();
            let is_test = wants_tests || matches!(kind, Kind::Test | Kind::Bench);
            let features = target.required_features.clone();
            let is_build_script = kind == Kind::BuildScript;
            Selection {
                features,
                is_build_script,
                ..with_flags(Target::of(target).flags(), is_test && !is_build_script)
            }
        };
        let is_around = |target: &&cargo_metadata::Target| {
            let is_script = target.is_custom_build();
            target.src_path == path || !is_script && target.src_path.parent().is_some_and(|it| path.starts_with(it))
        };
        let mut targets: Vec<_> = member.targets.iter().filter(is_around).collect();
        targets.sort_by_key(|target| (target.src_path != path, Target::of(target).kind()));
        let is_plain = |target: &cargo_metadata::Target| Target::of(target).kind() <= Kind::Bin;

        let is_covered = |it: &&Selection| it.packages.contains(&own.packages[0]) && (it.is_test || !wants_tests);
        let first_is_plain = targets.first().is_none_or(|it| is_plain(it));
        let mut selections: Vec<_> = opened.iter().filter(is_covered).filter(|_| first_is_plain).cloned().collect();
        selections.extend(targets.iter().copied().map(of_target));
        // A module that is only declared under `cfg(test)`.
        let under_test = targets.into_iter().filter(|it| is_plain(it) && !wants_tests);
        selections.extend(under_test.map(|target| Selection { is_test: true, ..of_target(target) }));
        selections
    }
}
