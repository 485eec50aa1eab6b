<TEI><text><p>Rex in urbe numquam potest capi, milites vero possunt.</p></text></TEI>
