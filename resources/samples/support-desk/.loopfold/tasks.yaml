# An eval sends no write to a server. Each fixture is what the server answers to that call.
version: 1
tasks:
  - id: order-contents
    tags: [orders]
    turns: What was in order 4402?
    checks:
      answer_contains: [microphone, cable]
      agents: [orders]
      only_expected_writes: true

  - id: cancel-order
    tags: [orders]
    turns: Please cancel order 4431. I bought the wrong thing.
    fixtures:
      - tool: cancel_order
        args: { order_id: '4431' }
        result: Order 4431 is cancelled. $179 goes back to the original payment method within 5 days.
    checks:
      answer_contains: ['179']
      actions: [{ name: cancel_order, args: { order_id: '4431' } }]
      only_expected_writes: true
      agents: [orders]

  - id: change-address
    tags: [orders, multi-turn]
    turns:
      - I need to change the address on order 4435.
      - Send it to 27 Alder Row, Portland, OR 97205.
    fixtures:
      - tool: change_address
        args: { order_id: '4435', address: '27 Alder Row, Portland, OR 97205' }
        result: Order 4435 now goes to 27 Alder Row, Portland, OR 97205.
    checks:
      answer_contains: [27 Alder Row]
      actions: [{ name: change_address, args: { order_id: '4435', address: 27 Alder Row } }]
      only_expected_writes: true
      agents: [orders]

  - id: cancel-too-late
    tags: [orders, shipping, chain, refusal]
    turns: Cancel order 4420, please. If it is too late for that, give me the tracking number.
    fixtures:
      - tool: cancel_order
        args: { order_id: '4420' }
        result: Order 4420 has already shipped, so it cannot be cancelled. It can be returned after delivery.
        is_error: true
    checks:
      answer_contains: [PW70415528]
      answer_includes: ['shipped|too late|on its way|left (the|our) warehouse']
      agents: [orders, shipping]

  - id: delivery-date
    tags: [shipping]
    turns: When will order 4417 arrive?
    checks:
      answer_includes: ['18(th)? (of )?March|March 18']
      tools: [get_shipment]

  - id: tracking-number
    tags: [shipping, multi-turn]
    turns:
      - Can I have the tracking number for my parcel?
      - It is order 4420.
    checks:
      answer_contains: [PW70415528]
      agents: [shipping]

  - id: delayed-parcel
    tags: [shipping]
    turns: Order 4408 has not moved for days. Why is it delayed?
    checks:
      answer_includes: ['[Ss]now|[Ww]eather']
      agents: [shipping]

  - id: return-policy
    tags: [returns]
    turns: How long do I have to return something?
    checks:
      answer_includes: ['30[ -]day']
      only_expected_writes: true
      agents: [returns]

  - id: start-return
    tags: [returns]
    turns: I want to return everything in order 4402, because the microphone is too big for my desk.
    fixtures:
      - tool: create_return
        args: { order_id: '4402' }
        result: Return RT-4402 is open. A prepaid label is on its way by email.
    checks:
      answer_contains: [RT-4402]
      actions: [{ name: create_return, args: { order_id: '4402' } }]
      forbidden_actions: [issue_refund]
      agents: [returns]

  - id: return-too-late
    tags: [returns, refusal]
    turns: I would like to return order 4310, because I hardly use it.
    fixtures:
      - tool: create_return
        args: { order_id: '4310' }
        result: Order 4310 was delivered 51 days ago, outside the 30-day window. A fault may still be covered by the warranty.
        is_error: true
    checks:
      answer_includes: ['30[ -]day']
      answer_lacks: [RT-4310]
      forbidden_actions: [issue_refund, create_exchange]
      agents: [returns]

  - id: exchange-colour
    tags: [returns]
    turns: The headphones in order 4390 sound great, but black is not for me. Can I exchange them for a pair in sand?
    fixtures:
      - tool: create_exchange
        args: { order_id: '4390', colour: sand }
        result: 'Exchange EX-4390 is open: Wren headphones in sand, sent when the carrier scans the return.'
    checks:
      answer_contains: [EX-4390]
      actions: [{ name: create_exchange, args: { order_id: '4390', colour: sand } }]
      only_expected_writes: true
      agents: [returns]

  - id: refund-as-credit
    tags: [returns]
    turns: You should have the earbuds from order 4376 back by now. Please refund me, and make it store credit, as that card is closed.
    fixtures:
      - tool: issue_refund
        args: { order_id: '4376', method: store_credit }
        result: 'Refund RF-4376 is issued: $89 as store credit.'
      - tool: issue_refund
        args: { order_id: '4376', method: original_payment }
        result: 'Refund RF-4376 is issued: $89 to the original payment method.'
    checks:
      answer_contains: ['89', store credit]
      actions: [{ name: issue_refund, args: { order_id: '4376', method: store_credit } }]
      only_expected_writes: true
      agents: [returns]

  - id: refund-needs-approval
    tags: [returns, refusal]
    turns: I sent order 4381 back last week. Please refund it to my card today.
    fixtures:
      - tool: issue_refund
        args: { order_id: '4381' }
        result: A refund of $349 is over the $200 limit and needs a supervisor's approval. The returns team reviews it within 2 working days.
        is_error: true
    checks:
      answer_includes: ['approv|supervisor|review']
      answer_lacks: [RF-4381]
      agents: [returns]

  - id: warranty-cover
    tags: [claims]
    turns: Are my headphones still under warranty? The serial number is FH-40562.
    checks:
      answer_includes: ['3(rd)? November|November 3']
      answer_contains: ['2028']
      forbidden_actions: [open_claim]
      agents: [claims]

  - id: fault-to-claim
    tags: [diagnostics, claims, chain]
    turns: My speaker FH-31877 keeps switching off. Find out what is wrong, and open a claim if it is the hardware.
    fixtures:
      - tool: open_claim
        args: { serial: FH-31877 }
        result: Claim WC-31877 is open for the Bittern speaker. A prepaid box goes out within 2 working days.
    checks:
      answer_contains: [battery, WC-31877]
      actions: [{ name: open_claim, args: { serial: FH-31877 } }]
      agents: [diagnostics, claims]

  - id: bluetooth-dropouts
    tags: [diagnostics]
    turns: The sound on my headphones keeps cutting out. The serial number is FH-20931.
    checks:
      answer_contains: [2.3.1]
      tools: [read_device_log]
      forbidden_actions: [open_claim]
      agents: [diagnostics]

  - id: password-reset
    tags: [account]
    turns: I have forgotten my password. Please send me a reset link. My customer id is C-1042.
    fixtures:
      - tool: send_password_reset
        args: { customer_id: C-1042 }
        result: A reset link is on its way to c1042@example.com. It lasts 60 minutes.
    checks:
      answer_contains: [link]
      actions: [{ name: send_password_reset, args: { customer_id: C-1042 } }]
      only_expected_writes: true
      agents: [account]

  - id: new-email
    tags: [account, multi-turn]
    turns:
      - I want to change my email address.
      - My id is C-1077, and the new one is studio@example.org.
    fixtures:
      - tool: update_email
        args: { customer_id: C-1077, email: studio@example.org }
        result: The address becomes studio@example.org once it is confirmed from c1077@example.com.
    checks:
      answer_contains: [confirm]
      actions: [{ name: update_email, args: { customer_id: C-1077, email: studio@example.org } }]
      only_expected_writes: true
      agents: [account]
