-- Edits the files that neovim.rs lays out, and writes down what the editor is told.

local seen = {}

---@param lines string[]
local function append(lines)
  vim.api.nvim_buf_set_lines(0, -1, -1, false, lines)
end

---Puts the cursor on the last character of the first `text` in the buffer.
---@param text string
local function go(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. text, "ce") > 0, text)
end

---@param method string
---@param params? table
local function ask(method, params)
  params = params or vim.lsp.util.make_position_params(0, "utf-16")
  local _, answer = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 20000)))
  assert(not answer.error, vim.inspect(answer.error))
  return answer.result
end

---Waits until the buffer has this many errors, and gives the text that each underlines.
---@param count integer
local function errors(count)
  local function found()
    return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
  end
  assert(vim.wait(20000, function() return #found() == count end), vim.inspect(found()))
  return vim.tbl_map(function(fault)
    return { text = vim.fn.getline(fault.lnum + 1):sub(fault.col + 1, fault.end_col), message = fault.message }
  end, found())
end

---What is offered at the end of a new, unfinished last line.
---@param line string
local function offered(line)
  append({ line })
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  params.position = { line = vim.fn.line("$") - 1, character = #line }
  local items = ask("completion", params)
  vim.api.nvim_buf_set_lines(0, -2, -1, false, {})
  return vim.tbl_map(function(item) return item.label end, items)
end

---The file of each definition, and its line from the place that the editor would jump to.
---@param text string
local function definitions(text)
  go(text)
  return vim.tbl_map(function(item)
    return vim.fn.fnamemodify(item.filename, ":t") .. ": " .. vim.trim(item.text:sub(item.col))
  end, vim.lsp.util.locations_to_items(ask("definition"), "utf-16"))
end

---@param text string
local function hover(text)
  go(text)
  return ask("hover").contents.value
end

local function session()
  vim.o.hidden = true
  vim.cmd("edit parts/piles.lud")
  seen.in_part = errors(1)
  vim.cmd("%s/mne/men/")
  errors(0)
  seen.across_files = definitions("is home")
  seen.part_outline = ask("documentSymbol")

  vim.cmd("edit race.lud")
  append({ 'note "𐤀 طاب ta\204\129b"; bord 2 by 2' })
  seen.while_typing = errors(1)
  vim.cmd("$delete")
  errors(0)

  seen.offered = {}
  local typed = {
    "cite tract.", "cite ", "choose pi", "choose piles = ", "drop no-", "fo", "let n = count(", "# cite ",
  }
  for _, line in ipairs(typed) do
    seen.offered[line] = offered(line)
  end
  seen.hover = { passage = hover("tract.piles"), quotation = hover("duo") }
  seen.hover.clause = hover("along course")
  seen.hover.crux = hover("choose piles")
  seen.hover.built_in = hover("winner mover")
  seen.definitions = vim.tbl_map(definitions, { "tract.piles", "piles = allowed", "from square", "include \"parts" })
  seen.outline = ask("documentSymbol")

  append({ "let   طاب=1 ≤ 2" })
  local params = vim.lsp.util.make_formatting_params()
  vim.lsp.util.apply_text_edits(ask("formatting", params), vim.api.nvim_get_current_buf(), "utf-16")
  seen.formatted = vim.api.nvim_buf_get_lines(0, 0, -1, false)
end

local succeeded, failure = xpcall(session, debug.traceback)
seen.failure = not succeeded and failure or nil
vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
vim.cmd("qall!")
