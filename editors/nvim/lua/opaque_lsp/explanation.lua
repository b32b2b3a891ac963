-- The window that shows the latest explanation.

local outline = require("opaque_lsp.outline")
local protocol = require("opaque_lsp.protocol")
local server = require("opaque_lsp.server")

local M = {}

local namespace = vim.api.nvim_create_namespace("opaque_lsp.explanation")

local WINDOW_OPTIONS = {
  breakindent = true,
  breakindentopt = "shift:2",
  fillchars = "fold: ",
  foldcolumn = "0",
  foldenable = true,
  foldmethod = "manual",
  foldtext = "",
  linebreak = true,
  list = false,
  number = false,
  relativenumber = false,
  signcolumn = "no",
  spell = false,
  wrap = true,
}

---@type integer?
local latest_buffer

---@param buffer integer
---@param lines opaque_lsp.Line[]
local function fill(buffer, lines)
  for index, line in ipairs(lines) do
    local row, column = index - 1, 0
    local text = table.concat(vim.tbl_map(function(chunk)
      return chunk[1]
    end, line.chunks))
    vim.api.nvim_buf_set_lines(buffer, row, -1, false, { text })
    for _, chunk in ipairs(line.chunks) do
      vim.api.nvim_buf_set_extmark(
        buffer,
        namespace,
        row,
        column,
        { end_col = column + #chunk[1], hl_group = chunk[2] }
      )
      column = column + #chunk[1]
    end
    if line.is_decisive then
      vim.api.nvim_buf_set_extmark(buffer, namespace, row, 0, { line_hl_group = "OpaqueLspDecisive" })
    end
  end
end

--- Works on the current window.
---@param folds opaque_lsp.Fold[]
local function make_folds(folds)
  for _, fold in ipairs(folds) do
    vim.cmd.fold({ range = { fold.first, fold.last } })
    if not fold.is_closed then
      vim.cmd.foldopen({ range = { fold.first } })
    end
  end
end

---@param explanation opaque_lsp.Explanation
---@param encoding "utf-8"|"utf-16"|"utf-32"
local function show(explanation, encoding)
  if latest_buffer and vim.api.nvim_buf_is_valid(latest_buffer) then
    vim.api.nvim_buf_delete(latest_buffer, { force = true })
  end
  local source_window = vim.api.nvim_get_current_win()
  local page = outline.of(explanation)
  local buffer = vim.api.nvim_create_buf(false, true)
  latest_buffer = buffer
  vim.api.nvim_buf_set_name(buffer, "opaque-lsp://explanation")
  fill(buffer, page.lines)
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].bufhidden = "wipe"

  local window = vim.api.nvim_open_win(buffer, true, { split = vim.o.columns >= 160 and "right" or "below", win = -1 })
  for name, value in pairs(WINDOW_OPTIONS) do
    vim.wo[window][0][name] = value
  end
  make_folds(page.folds)

  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buffer, nowait = true, desc = "Close the explanation" })
  vim.keymap.set("n", "<CR>", function()
    local location = page.lines[vim.fn.line(".")].location
    if location then
      if not pcall(vim.api.nvim_set_current_win, source_window) then
        vim.cmd.new()
        source_window = vim.api.nvim_get_current_win()
      end
      vim.lsp.util.show_document(location, encoding)
    elseif vim.fn.foldlevel(".") > 0 then
      vim.cmd("normal! za")
    end
  end, { buffer = buffer, desc = "Go to the source of this step" })
  -- Last, so that a user's FileType settings win.
  vim.bo[buffer].filetype = "opaque-lsp-explanation"
end

---@param client vim.lsp.Client
---@param place lsp.TextDocumentPositionParams
function M.open(client, place)
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request(protocol.EXPLAIN_REQUEST, place, function(failure, explanation)
    if failure then
      server.notify(failure.message, vim.log.levels.ERROR)
    elseif protocol.optional(explanation) then
      show(explanation, client.offset_encoding)
    else
      server.notify("nothing to explain here: put the cursor on an `impl Trait`, an `async`, or a problem")
    end
  end)
end

---@param command lsp.Command
---@param context lsp.HandlerContext
function M.open_for_action(command, context)
  local arguments = command.arguments --[[@as [string, lsp.Position] ]]
  local place = { textDocument = { uri = arguments[1] }, position = arguments[2] }
  M.open(assert(vim.lsp.get_client_by_id(context.client_id)), place)
end

return M
