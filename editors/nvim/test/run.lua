-- nvim --clean -u test/init.lua -l test/run.lua

local t = dofile(vim.fs.dirname(arg[0]) .. "/harness.lua")

local function lens_on(line)
  local marks = vim.api.nvim_buf_get_extmarks(0, -1, { line - 1, 0 }, { line - 1, -1 }, { details = true })
  local titles = {}
  for _, mark in ipairs(marks) do
    for _, chunk in ipairs(mark[4].virt_text or {}) do
      table.insert(titles, chunk[2] == "LspCodeLens" and chunk[1] or nil)
    end
  end
  return table.concat(titles)
end

local function expect_lens(pattern, title)
  t.eventually(function()
    t.contains(lens_on(t.go_to(pattern)), title)
  end)
end

local function expect_diagnostics(expected)
  t.eventually(function()
    local found = vim.tbl_map(function(diagnostic)
      return vim.diagnostic.severity[diagnostic.severity] .. " " .. diagnostic.code
    end, vim.diagnostic.get(0))
    t.equal(found, expected)
  end)
end

local function expect_message(part)
  t.eventually(function()
    t.contains(table.concat(t.messages, "\n"), part)
  end)
end

local function expect_explanation()
  t.eventually(function()
    t.equal(vim.bo.filetype, "opaque-lsp-explanation")
  end)
end

t.test("hover gives the hidden type", function()
  t.open("src/lib.rs")
  t.go_to([[fn größe.*\zsimpl]])
  t.press("K")
  local window = t.eventually(function()
    return assert(vim.b.lsp_floating_preview, "no hover opened")
  end)
  t.contains(t.text(vim.api.nvim_win_get_buf(window)), "```rust\nu64\n```")
end)

t.test("a diagnostic appears and clears as the text changes", function()
  t.open("src/lib.rs")
  vim.cmd([[%s/use<'name>/use<>/]])
  expect_diagnostics({ "ERROR E0700" })
  vim.cmd([[%s/use<>/use<'name>/]])
  expect_diagnostics({})
end)

t.test("a quick fix removes a problem", function()
  t.open("src/lib.rs")
  local sound = t.text()
  vim.cmd([[%s/use<'name>/use<>/]])
  expect_diagnostics({ "ERROR E0700" })
  t.press("]d")
  t.choose("gra", "use<'name>")
  expect_diagnostics({})
  t.equal(t.text(), sound)
end)

t.test("a lens follows edits and fills the quickfix list", function()
  t.open("src/lib.rs")
  expect_lens("fn größe", "2 defining uses")
  vim.fn.append(t.go_to("fn größe"), "    if count == 1 { return 1_u64; }")
  expect_lens("fn größe", "3 defining uses")
  vim.lsp.codelens.run()
  t.eventually(function()
    t.equal(vim.bo.buftype, "quickfix")
  end)
  local lines = vim.tbl_map(function(item)
    return vim.trim(item.text)
  end, vim.fn.getqflist())
  t.equal(lines, { "if count == 1 { return 1_u64; }", "return 0_u64;", "u64::from(count)" })
  vim.cmd.cclose()
  expect_lens("fn größe", "3 defining uses")
end)

t.test("the explanation has both solvers, folds, and leads to the source", function()
  t.open("src/folders.rs")
  expect_diagnostics({ "WARN E0282" })
  t.press("]d")
  vim.cmd("OpaqueLsp explain")
  expect_explanation()
  local old, next = t.go_to("^✓ Old solver"), t.go_to("^[?✗] Next solver")
  assert(old < next, "the old solver comes first")
  t.equal(vim.fn.foldclosed(next), -1)
  t.press("zc")
  t.equal(vim.fn.foldclosed(next + 1), next)
  t.press("zo")

  local decisive = t.go_to([[folders\.rs:\d\+ ◀]])
  t.equal(vim.fn.foldclosed(decisive), -1)
  local line = tonumber(vim.fn.getline(decisive):match("folders%.rs:(%d+) ◀"))
  t.press("<CR>")
  t.equal({ vim.fn.expand("%:t"), vim.fn.line(".") }, { "folders.rs", line })
end)

t.test("hover on an await tells what is held there", function()
  t.open("src/upload.rs")
  t.go_to("await")
  t.press("K")
  local window = t.eventually(function()
    return assert(vim.b.lsp_floating_preview, "no hover opened")
  end)
  t.contains(t.text(vim.api.nvim_win_get_buf(window)), "`chunk`: `[u8; 4000]`, 4000 bytes")
end)

t.test("a future is a tree that leads to the source", function()
  t.open("src/upload.rs")
  t.go_to("drop")
  vim.cmd("OpaqueLsp future")
  t.eventually(function()
    t.equal(vim.bo.filetype, "opaque-lsp-future")
  end)
  t.contains(t.text(), "the future of upload, depth 2")
  t.go_to([[^ *4000 \+chunk]])
  t.press("<CR>")
  t.equal({ vim.fn.expand("%:t"), vim.fn.line(".") }, { "upload.rs", 4 })
end)

t.test("the skipped bodies go to the quickfix list", function()
  t.open("src/upload.rs")
  vim.fn.append("$", "pub fn later() { not_written_yet() }")
  t.eventually(function()
    t.contains(require("opaque_lsp").status(), "1 skipped")
  end)
  vim.cmd("OpaqueLsp skipped")
  t.contains(vim.fn.getqflist()[1].text, "`not_written_yet` is not resolved")
  vim.cmd("cclose | cfirst")
  t.equal({ vim.fn.line("."), vim.fn.col(".") }, { vim.fn.line("$"), 18 })
  vim.cmd("silent undo")
end)

t.test("the code action opens the explanation too", function()
  t.open("src/lib.rs")
  t.go_to("impl Iterator")
  t.choose("gra", "^Explain")
  expect_explanation()
  t.contains(vim.fn.getline(1), "SplitWhitespace")
  t.press("q")
  t.equal(#vim.api.nvim_list_wins(), 1)
end)

t.test("each run of routine steps is one closed fold", function()
  local function step(text, noise, children)
    return { kind = "goal", text = text, outcome = "holds", decisive = false, noise = noise, children = children or {} }
  end
  local steps = { step("a", false, { step("b", true), step("c", true, { step("d", true) }), step("e", false) }) }
  local outline = require("opaque_lsp.outline").of({
    summary = "summary",
    proofs = { { solver = "old", outcome = "holds", verdict = "fine", steps = steps } },
  })
  t.equal(outline.lines[5].chunks[1][1], "    … 2 routine steps")
  t.equal(outline.folds, {
    { first = 7, last = 8, is_closed = true },
    { first = 5, last = 8, is_closed = true },
    { first = 4, last = 9, is_closed = false },
    { first = 3, last = 9, is_closed = false },
  })
end)

t.test("settings apply without a restart", function()
  t.open("src/folders.rs")
  local client = vim.lsp.get_clients()[1]
  expect_diagnostics({ "WARN E0282" })
  vim.cmd("OpaqueLsp solver next")
  expect_diagnostics({ "ERROR E0282" })
  t.eventually(function()
    t.equal(require("opaque_lsp").status(), "opaque-lsp: next solver")
  end)
  vim.cmd("OpaqueLsp solver auto")
  expect_diagnostics({ "WARN E0282" })

  expect_lens("fn sizes", "defining use")
  require("opaque_lsp").configure({ lens = { enable = false } })
  t.eventually(function()
    t.equal(lens_on(t.go_to("fn sizes")), "")
  end)
  t.equal(#vim.lsp.get_clients(), 1)
  t.equal(vim.lsp.get_clients()[1].id, client.id)
end)

t.test("beside rust-analyzer, a hover has both answers and a definition is not doubled", function()
  t.open("src/lib.rs")
  local id = assert(vim.lsp.start({
    name = "rust-analyzer",
    cmd = { (assert(vim.env.RUST_ANALYZER, "RUST_ANALYZER must name that server")) },
    root_dir = t.project,
    settings = { ["rust-analyzer"] = { checkOnSave = false, cachePriming = { enable = false } } },
  }))
  local function answers(method)
    local params = vim.lsp.util.make_position_params(0, "utf-8")
    local by_server = {}
    -- Neovim waits out the whole time for a request that rust-analyzer refused while it was loading.
    for client, answer in pairs(vim.lsp.buf_request_sync(0, method, params, 5000) or {}) do
      if answer.result and not vim.tbl_isempty(answer.result) then
        by_server[vim.lsp.get_client_by_id(client).name] = vim.inspect(answer.result)
      end
    end
    return by_server
  end
  t.go_to([[text\.\zssplit_whitespace]])
  t.eventually(function()
    t.equal(vim.tbl_keys(answers("textDocument/definition")), { "rust-analyzer" })
  end)
  t.go_to([[fn words.*\zsimpl]])
  t.eventually(function()
    local hovers = answers("textDocument/hover")
    t.contains(hovers.opaque_lsp, "SplitWhitespace")
    t.contains(hovers["rust-analyzer"], "impl")
  end)
  vim.lsp.get_client_by_id(id):stop()
  t.eventually(function()
    t.equal(#vim.lsp.get_clients(), 1)
  end)
end)

t.test("a command that cannot run says why", function()
  vim.cmd("OpaqueLsp explain")
  expect_message("not attached to this buffer")
  t.open("src/lib.rs")
  vim.cmd("OpaqueLsp solver nxt")
  expect_message("no solver is named `nxt`: choose auto, old, next")
  t.go_to("pub mod")
  vim.cmd("OpaqueLsp explain")
  expect_message("nothing to explain here")
  t.equal(vim.fn.getcompletion("OpaqueLsp solver n", "cmdline"), { "next" })
end)

t.test("checkhealth reports the server and its tools, or how to install it", function()
  t.open("src/lib.rs")
  vim.cmd("silent checkhealth opaque_lsp")
  t.eventually(function()
    t.contains(t.text(), "ready, with the old solver")
    t.contains(t.text(), "std sources")
  end)
  assert(not t.text():find("ERROR"), t.text())

  vim.cmd("bwipeout")
  vim.lsp.config("opaque_lsp", { cmd = { "no-such-server" } })
  vim.cmd("silent checkhealth opaque_lsp")
  t.eventually(function()
    t.contains(t.text(), "cargo install")
  end)
end)

t.test("a guard marks its own line and the spawn two crates away, until one action fixes both", function()
  vim.lsp.config("opaque_lsp", { cmd = { "opaque-lsp" } })
  local service = t.copy("test-fixtures/workspaces/parcels")
  t.open("store/src/lib.rs", service)
  local function messages_in(file)
    return table.concat(vim.tbl_map(function(diagnostic)
      return diagnostic.message
    end, vim.diagnostic.get(vim.fn.bufadd(service .. "/" .. file))))
  end
  local line = t.go_to("let count = {")
  vim.api.nvim_buf_set_lines(0, line - 1, line + 4, true, {
    "        let mut visits = self.visits.lock().unwrap();",
    "        *visits += 1;",
    "        let count = *visits;",
  })
  t.eventually(function()
    t.contains(messages_in("store/src/lib.rs"), "lives across the `.await` below")
    t.contains(messages_in("api/src/lib.rs"), "cannot be sent between threads")
  end)
  t.go_to([[let mut \zsvisits]])
  t.choose("gra", "block")
  t.eventually(function()
    t.equal(messages_in("store/src/lib.rs") .. messages_in("api/src/lib.rs"), "")
  end)
end)

--- Writes a package whose build script leaves a file `ran` beside it.
---@param folder string
local function package_with_script(folder)
  vim.fn.mkdir(folder .. "/src", "p")
  vim.fn.writefile({ "[package]", 'name = "plot"', 'edition = "2024"', "[workspace]" }, folder .. "/Cargo.toml")
  vim.fn.writefile({ 'fn main() { std::fs::write("ran", "").unwrap() }' }, folder .. "/build.rs")
  vim.fn.writefile({ "pub fn one() -> impl Copy { 1u8 }" }, folder .. "/src/lib.rs")
  return folder
end

--- Opens such a package and waits until it is loaded.
---@param folder string
---@return boolean
local function runs_its_script(folder)
  t.open("src/lib.rs", folder)
  t.go_to("impl")
  local hovers =
    vim.lsp.buf_request_sync(0, "textDocument/hover", vim.lsp.util.make_position_params(0, "utf-8"), 120000)
  t.contains(vim.inspect(hovers), "u8")
  return vim.uv.fs_stat(folder .. "/ran") ~= nil
end

local function stop_the_server()
  for _, client in ipairs(vim.lsp.get_clients()) do
    client:stop()
  end
  t.eventually(function()
    t.equal(#vim.lsp.get_clients(), 0)
  end)
end

t.test("each project runs its code only if the user allows that very project", function()
  stop_the_server()
  local top = vim.fn.tempname() .. " é"
  local first, second = package_with_script(top .. "/first"), package_with_script(top .. "/second")
  local nested = package_with_script(second .. "/nested")
  vim.fn.writefile({}, top .. "/Cargo.lock")

  t.trust.choice = "ignore"
  t.equal(runs_its_script(first), false)
  t.eventually(function()
    t.contains(require("opaque_lsp").status(), "(warning)")
  end)
  t.trust.choice = "allow"
  t.equal(runs_its_script(second), true)
  t.trust.choice = "deny"
  t.equal(runs_its_script(nested), false)
  t.equal(#t.trust.questions, 3)
  for index, folder in ipairs({ first, second, nested }) do
    t.contains(t.trust.questions[index], folder)
  end

  t.trust = { choice = "allow", questions = {} }
  vim.cmd("OpaqueLsp reload")
  t.eventually(function()
    assert(vim.uv.fs_stat(first .. "/ran"), "the script has not run")
  end)
  t.equal(runs_its_script(nested), false)
  t.equal(#t.trust.questions, 1)
end)

t.test("a project that is in the trust database is trusted unasked, also after a loose file", function()
  stop_the_server()
  local folder = package_with_script(vim.fn.tempname())
  assert(vim.secure.read(folder))
  t.trust = { choice = "ignore", questions = {} }
  local loose = vim.fn.tempname()
  vim.fn.mkdir(loose)
  vim.fn.writefile({ "fn one() -> impl Copy { 1u8 }" }, loose .. "/a.rs")
  t.open("a.rs", loose)
  t.equal(runs_its_script(folder), true)
  t.equal(t.trust.questions, {})
end)

t.test("the help file has tags", function()
  vim.cmd.helptags(vim.fn.fnameescape(t.plugin .. "/doc"))
  vim.cmd.help(":OpaqueLsp")
  t.equal(vim.fn.expand("%:t"), "opaque-lsp.txt")
end)

t.finish()
