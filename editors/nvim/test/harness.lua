-- Runs tests one after another in this Neovim, against the program that OPAQUE_LSP names.

local M = { messages = {} }

local PATIENCE_MS = tonumber(vim.env.PATIENCE_MS or 120000)
local passed, failed = 0, 0

M.plugin = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2))))

--- Copies a folder of the repository. Neovim deletes the copy when it exits.
function M.copy(folder)
  local copy = vim.fn.tempname() .. "/my projé"
  vim.fn.mkdir(vim.fs.dirname(copy))
  assert(vim.system({ "cp", "-R", M.plugin .. "/../../" .. folder, copy }):wait().code == 0, "cannot copy")
  return copy
end

M.project = M.copy("editors/test-project")

local program = vim.fs.abspath(assert(vim.env.OPAQUE_LSP, "OPAQUE_LSP must name the server"))
local bin = vim.fn.tempname()
vim.fn.mkdir(bin)
assert(vim.uv.fs_symlink(program, bin .. "/opaque-lsp"))
vim.env.PATH = bin .. ":" .. vim.env.PATH
vim.env.OPAQUE_LSP_CACHE_DIR = vim.fn.tempname()

vim.env.XDG_STATE_HOME = vim.fn.tempname()
vim.fn.mkdir(vim.fn.stdpath("state") --[[@as string]], "p")

--- What is chosen when Neovim asks for trust, and the questions so far.
M.trust = { choice = "allow", questions = {} }
---@diagnostic disable-next-line: duplicate-set-field
vim.fn.confirm = function(question, choices)
  table.insert(M.trust.questions, question)
  return vim.fn.index(vim.split(choices, "\n"), "&" .. M.trust.choice) + 1
end

vim.o.swapfile = false
vim.notify = function(message)
  table.insert(M.messages, message)
end

function M.equal(actual, expected)
  assert(vim.deep_equal(actual, expected), ("expected %s, got %s"):format(vim.inspect(expected), vim.inspect(actual)))
end

function M.contains(text, part)
  assert(text:find(part, 1, true), ("expected %q in:\n%s"):format(part, text))
end

--- Retries `check` until it passes, and gives its result.
function M.eventually(check)
  local ok, result
  vim.wait(PATIENCE_MS, function()
    ok, result = pcall(check)
    return ok
  end, 50)
  assert(ok, result)
  return result
end

function M.text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), "\n")
end

function M.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "mx", false)
end

--- Puts the cursor on the first match of a Vim pattern, and gives its line.
function M.go_to(pattern)
  vim.fn.cursor(1, 1)
  local line = vim.fn.search(pattern, "c")
  assert(line > 0, ("expected %q in:\n%s"):format(pattern, M.text()))
  return line
end

function M.open(file, project)
  vim.cmd.edit({ vim.fn.fnameescape((project or M.project) .. "/" .. file) })
  M.eventually(function()
    M.contains(require("opaque_lsp").status(), "solver")
  end)
end

--- Chooses, from the menu that `keys` opens, the entry that matches a Lua pattern.
function M.choose(keys, pattern)
  local menu
  vim.ui.select = function(items, options, on_choice)
    menu = { items = items, titles = vim.tbl_map(options.format_item, items), on_choice = on_choice }
  end
  M.press(keys)
  M.eventually(function()
    assert(menu, "no menu opened")
  end)
  for index, title in ipairs(menu.titles) do
    if title:find(pattern) then
      return menu.on_choice(menu.items[index], index)
    end
  end
  error(("expected %q among %s"):format(pattern, vim.inspect(menu.titles)))
end

function M.test(name, body)
  M.messages, M.trust = {}, { choice = "allow", questions = {} }
  local ok, failure = xpcall(body, debug.traceback)
  if ok and vim.v.errmsg ~= "" then
    ok, failure = false, vim.v.errmsg
  end
  if ok then
    passed = passed + 1
    io.write("ok    ", name, "\n")
  else
    failed = failed + 1
    io.write("FAIL  ", name, "\n", failure, "\nmessages: ", vim.inspect(M.messages), "\n")
    -- The rest need not wait for a server that may be dead.
    PATIENCE_MS = 10000
  end
  vim.cmd("tabnew | tabonly!")
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if buffer ~= vim.api.nvim_get_current_buf() and vim.api.nvim_buf_is_valid(buffer) then
      vim.api.nvim_buf_delete(buffer, { force = true })
    end
  end
  vim.v.errmsg = ""
end

function M.finish()
  io.write(("%d passed, %d failed\n"):format(passed, failed))
  os.exit(failed == 0 and 0 or 1)
end

return M
